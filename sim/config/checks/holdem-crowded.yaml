kind: equity
players: [QQ+, QQ+, QQ+, "AK,AQs"]
board: Jh Th 2c
by: [next-card, flop]
