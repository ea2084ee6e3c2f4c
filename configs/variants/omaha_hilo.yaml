# Omaha hi-lo, eight or better. The table splits each equity into its high and low parts.
kind: equity
game: omaha-hilo
players:
  - As 2s Kd Kh
  - Ad 2c 5h 6h
  - Qc Jc Ts 9s
board: 3s 7h 8c
