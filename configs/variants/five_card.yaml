# Five-card showdown: a royal flush draw against a pair, each with one card to come.
kind: equity
game: five-card
players:
  - As Ks Qs Js
  - 9h 9d 4c 2c
