# A cut card costs a flat bettor something, because low cards early mean an extra round.
kind: blackjack
rules: {decks: 1}
sweep:
  penetration: [1%, 25%, 50%, 75%]   # 1% is one round a shuffle
trials: 50M
seed: 1
