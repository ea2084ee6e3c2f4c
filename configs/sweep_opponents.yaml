# A sweep runs every combination of the values that it lists, and merges the tables.
# Here: what are three premium hands worth as more random hands join the pot?
kind: equity
players: [AA]

sweep:
  players.1: [AA, AKs, JTs]   # a dot reaches into a list, counted from 1, or into rules
  opponents: 1..3             # the same as [1, 2, 3]

trials: 5M                    # for each combination
seed: 1
