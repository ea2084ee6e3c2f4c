# A tight three-bet range against a wider calling range, on a king-high flop.
kind: equity

players:
  # QQ+ is queens or better. A weight of 0.5 plays those hands half the time.
  - QQ+, AKs, AKo:0.5
  # The last item to name a hand wins, so !AA takes the aces out again.
  - 22+, !AA, A2s+, KTs+, JTs-76s, ATo+

board: Ks 9h 4h

# In place of trials: deal until every equity is known to a hundredth of a percentage point.
precision: 0.01%
seed: 1
