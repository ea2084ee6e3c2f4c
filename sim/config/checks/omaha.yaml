kind: equity
players: [AsAh2s3d, KdQdJc]
board: Ts 7d 4c
sweep: {game: [omaha, omaha-hilo, omaha5]}
