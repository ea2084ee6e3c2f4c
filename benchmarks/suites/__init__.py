"""Each module yields its lines from `measure()`."""
