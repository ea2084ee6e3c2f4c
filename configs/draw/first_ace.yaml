# How long until the first ace, and is the card after it special?
kind: draw
deal:
  run: {until: "count(run, A) == 1"}
  next: 1
ask:
  wait: size(run)
  another_ace: A in next
  a_deuce: 2 in next
expect:
  wait: 53/5
  another_ace: 1/13
