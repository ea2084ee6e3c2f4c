kind: blackjack-hand
rules: {decks: 1, surrender: late, resplit_aces: true}
upcard: 10
removed: [5, 9]
sweep:
  player: [8 8, A A, A 2 4]
  rules.peek: [true, false]
