# The dealer's chances from an infinite shoe, standing on soft 17.
kind: dealer
rules: {decks: infinite, hit_soft_17: false}

# A value by itself is held against the table's main column, which here is bust.
expect:
  2: 35.36%
  3: 37.39%
  4: 39.45%
  5: 41.64%
  6: {17: 16.54%, bust: 42.32%}
  7: {17: 36.86%, bust: 26.23%}
  8: {18: 35.93%, bust: 24.47%}
  9: {19: 35.08%, bust: 22.84%}
  10: {blackjack: 1/13, bust: 21.21%}
  A: {blackjack: 4/13, bust: 11.53%}
  all: {blackjack: 8/169, bust: 28.16%}
