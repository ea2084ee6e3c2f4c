"""Hand histories: what a player was dealt, how it went, and how much of that was luck."""
