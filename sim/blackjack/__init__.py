"""Blackjack: the rules of the table and the dealer's odds."""
