"""Shuffles and plays rounds. These functions are compiled, and run as plain Python too."""
