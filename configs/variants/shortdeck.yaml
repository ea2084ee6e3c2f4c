# Short deck: sixes to aces. A flush beats a full house, and A-6-7-8-9 is a straight.
kind: equity
game: shortdeck
players:
  - AKs
  - TT+
trips_beat_straight: false    # true: the other common ranking
