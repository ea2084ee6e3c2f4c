kind: equity
game: shortdeck
players: [AhKh, QsQd]
expect: {AhKh: 0.5427732202}
