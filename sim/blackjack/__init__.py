"""Blackjack: the rules of the table, exact odds, simulated rounds and a game to play."""
