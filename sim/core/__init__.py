"""Cards, lanes, random streams and dealing. Nothing here knows a game."""
