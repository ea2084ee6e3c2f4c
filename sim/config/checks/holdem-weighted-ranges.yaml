kind: equity
players: ["AA,KK:0.5,AKs:0.25", "QQ:0.75,AKo:0.5,AQs"]
by: [hand, category]
expect: {1: 0.7901784092}
