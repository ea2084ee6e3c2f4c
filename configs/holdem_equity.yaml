# Ace-king suited against a pair of queens, all in before the flop.
#
#   sim run configs/holdem_equity.yaml
#   sim run configs/holdem_equity.yaml --set board=Qh7h2c --method both
kind: equity
game: holdem

# One player a line: a hand, a range such as QQ+,AKs, or random.
players:
  - AhKh
  - QsQd

# board: Qh 7h 2c     # shared cards that are already out
# dead: As 2h         # cards that were seen but are not in play

trials: 200M          # 2e8 and 200,000,000 work too
seed: 1               # the same seed gives the same table on any machine
