# Seven-card stud on fourth street. There is no board: a player is their known cards.
kind: equity
game: stud
players:
  - As Ah Kd 3c
  - 9c 8c 7c 2d
dead: 6c Ad Jh          # upcards of the players who folded
