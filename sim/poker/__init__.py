"""Poker: hand strength, ranges, equity and hand categories."""
