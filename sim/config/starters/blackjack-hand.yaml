# The odds of one blackjack hand. Run it with: sim run THIS_FILE
kind: blackjack-hand
player: [8, 8]
upcard: 10
# removed: [5, 5, K, A]   # cards already seen

rules:                    # `sim new blackjack` lists them all
  decks: 6
  surrender: late

# With no trials or precision, the answer is exact.
# trials: 10M
# seed: 1
