"""Turns the files that poker sites save into checked hands."""
