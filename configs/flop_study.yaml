# Breakdowns: how a button range meets one flop against a big blind's range.
kind: equity
players:
  - 25%               # the best quarter of all starting hands
  - 22-TT, A2s-AJs, KTs+, QJs-54s, ATo-AJo, KQo
board: Jh 8h 5c

# hand: the 13 by 13 grid. flop: sets, pairs and draws. category: what each player ends with.
by: [hand, flop, category]
method: exact
