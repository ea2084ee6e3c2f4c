kind: equity
players: [AhKh, QsQd]
expect: {AhKh: 0.4621445725}
