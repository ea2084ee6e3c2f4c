"""Results for people and for files. Nothing here knows a game."""
