kind: dealer
sweep:
  rules.decks: [1, infinite]
  rules.hit_soft_17: [false, true]
expect:
  1: {false: {2: 0.352972543158}}
