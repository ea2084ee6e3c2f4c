# The classic table of the 2,598,960 five-card hands. Check it with:
#
#   sim validate configs/textbook/five_card_counts.yaml
kind: hands
cards: 5

# A value holds if the exact answer rounds to it. A fraction or a whole number must be equal.
expect:
  royal_flush: {count: 4, probability: "1 in 649,740"}
  straight_flush: {count: 36, probability: "72,192:1"}      # odds against
  four_of_a_kind: {count: 624, probability: 1/4165}
  full_house: {count: 3744, probability: 0.1441%}
  flush: {count: 5108, probability: 0.001965}
  straight: {count: 10200}
  three_of_a_kind: {count: 54912}
  two_pair: {count: 123552}
  pair: {count: 1098240, probability: 1.37:1}
  high_card: {count: 1302540}
