# How the blackjack dealer's hand ends. Run it with: sim run THIS_FILE
kind: dealer
rules:
  decks: 6            # any number, or infinite
  hit_soft_17: false

given_no_blackjack: false   # true: the dealer has peeked, and play goes on
# removed: [5, 5, 10, A]    # cards already out of the shoe

# With no trials or precision, the answer is exact.
# trials: 10M
# seed: 1
