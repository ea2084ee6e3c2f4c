# Declarer and dummy hold eight spades. How do the other five split?
kind: draw
deal: {north: 13, east: 13, south: 13, west: 13}
given: count(north + south, spades) == 8
ask:
  3-2: count(east, spades) in [2, 3]
  4-1: count(east, spades) in [1, 4]
  5-0: count(east, spades) in [0, 5]
expect:
  3-2: 78/115                 # 2 C(13, 3) C(13, 2) / C(26, 5)
