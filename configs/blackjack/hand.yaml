# Split the eights, or give up half the bet? Each action is dealt out beside its exact value.
kind: blackjack-hand
rules: {decks: 6, hit_soft_17: true, surrender: late}
player: [8, 8]
upcard: A
method: both
trials: 5M
seed: 1
