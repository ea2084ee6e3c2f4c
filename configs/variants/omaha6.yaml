# Six-card Omaha, three ways.
kind: equity
game: omaha6
players:
  - As Ah Ks Qh 2d 3d
  - Jd Td 9c 8c 7h 6h
  - Kd Kc 5s 5d 4s 4c
