kind: equity
players: [As2d4c7h, 8s8d6s5s]
dead: 3c Kh
sweep: {game: [stud, stud-hilo, razz, five-card]}
