# How does the blackjack dealer's hand end, for each upcard?
kind: dealer
rules:
  decks: 6            # any number, or infinite
  hit_soft_17: false

given_no_blackjack: true    # the dealer has peeked, and play goes on
# removed: [5, 5, 10, A]    # cards already out of the shoe

trials: 50M
seed: 1
