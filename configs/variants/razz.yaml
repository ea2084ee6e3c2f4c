# Razz: the lowest hand wins. Aces are low, and straights and flushes do not count.
kind: equity
game: razz
players:
  - As 2d 4c 7h
  - 3c 5d 6h Ks
dead: 2c 3h
