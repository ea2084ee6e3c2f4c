# The best five-card hand in each of the 133,784,560 seven-card hands.
kind: hands
cards: 7

expect:
  royal_flush: {count: 4324, probability: "1 in 30,940"}
  straight_flush: {count: 37260}
  four_of_a_kind: {count: 224848, probability: 594:1}
  full_house: {count: 3473184, probability: 2.60%}
  flush: {count: 4047644, probability: 3.03%}
  straight: {count: 6180020}
  three_of_a_kind: {count: 6461620}
  two_pair: {count: 31433400}
  pair: {count: 58627800}
  high_card: {count: 23294460}
