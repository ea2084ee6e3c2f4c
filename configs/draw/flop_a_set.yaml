# How often does a pocket pair flop a set? The phrase has three fair readings.
kind: draw
deal:
  hero: AsAh
  flop: 3
ask:
  set_or_better: count(flop, A) >= 1
  one_ace: count(flop, A) == 1
  just_a_set: category(hero + flop) == three_of_a_kind
expect:
  set_or_better: 144/1225     # 1 - C(48, 3) / C(50, 3)
