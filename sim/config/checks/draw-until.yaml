kind: draw
deal:
  run: {until: "count(run, A) == 1"}
  next: 1
ask:
  wait: size(run)
  another: count(next, A) == 1
  kings: streak(run + next, K) >= 2
trials: 1M
expect:
  wait: 53/5          # the four aces cut 48 cards into five equal stretches, on average
  another: 1/13
