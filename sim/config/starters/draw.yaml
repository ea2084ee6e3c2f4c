# Any question about dealt cards. Run it with: sim run THIS_FILE
kind: draw

deck: standard        # or short, a deck list's file, or [24 land, 36 spell]
# decks: 2            # so many shuffled together
# jokers: 2           # in each

deal:                 # in order
  hero: AsAh                            # known cards
  flop: 3                               # so many at random
  run: {until: "count(run, K) == 1"}    # one at a time

given: count(flop, hearts) < 3          # count only such deals

# Functions: count, size, sum, shape, category, total, streak
ask:
  set: count(flop, A) >= 1              # a condition gives its probability
  kings: count(flop + run, K)           # a number, its mean and distribution

# With no trials or precision, the answer is exact where that is quick.
# trials: 10M
# seed: 1
