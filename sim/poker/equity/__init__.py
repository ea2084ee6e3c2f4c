"""The `equity` kind: each player's share of the pot."""
