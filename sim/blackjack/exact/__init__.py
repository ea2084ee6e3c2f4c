"""Exact expected values, for every hand and upcard at once, in NumPy."""
