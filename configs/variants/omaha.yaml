# Omaha: exactly two cards from the hand play. A range is a list of patterns.
kind: equity
game: omaha
players:
  - AA**, KK**ds:0.5    # any two aces, and half of the double-suited kings
  - Jd Td 9c 8c
board: Ts 7h 2d
