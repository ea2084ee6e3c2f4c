# Stud hi-lo, eight or better, on fifth street.
kind: equity
game: stud-hilo
players:
  - As 2d 4c 7h Ks
  - Qc Qd 9h 9s 3h
dead: 5c 8d
