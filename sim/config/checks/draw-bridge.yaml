kind: draw
deal: {north: 13, east: 13, south: 13, west: 13}
ask:
  flat: shape(north, suit) == [4, 3, 3, 3]
  points: sum(north + south, hcp)
  aces: count(north, A) == count(east, A) == count(south, A) == count(west, A)
trials: 1M
expect:
  flat: 10.54%
  points: 20
  aces: 2197/20825    # 13^4 / C(52, 4)
