"""The `blackjack` kind: what a strategy wins, from a fresh shoe or to a cut card."""
