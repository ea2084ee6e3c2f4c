# Five-card Omaha. Cards that are not given are dealt at random.
kind: equity
game: omaha5
players:
  - As Ah Ks Qh         # and one unknown card
  - Jd Td 9c 8c 7h
