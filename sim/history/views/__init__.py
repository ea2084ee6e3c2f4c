"""Shows a history in a terminal, as pictures, as a page and as data files."""
