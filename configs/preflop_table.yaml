# All 169 starting hands against one to nine random opponents.
# classes.csv has each hand's equity and its Sklansky group; classes.png draws the grids.
kind: equity
players: [random]
by: hand

sweep:
  opponents: 1..9

trials: 100M          # for each number of opponents, shared among the 169 hands
seed: 1
