"""Shards, tallies, stopping and figures. Nothing here knows a game."""
