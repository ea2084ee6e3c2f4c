"""Ranges: what a player may hold, and how likely each hand is."""
