# A Hi-Lo counter with a 1 to 12 spread and the usual eighteen index plays, insurance included.
kind: blackjack
rules: {decks: 6}
penetration: 75%
count: hi-lo
bets: {-2: 0, -1: 1, 1: 2, 2: 4, 3: 8, 4: 12}   # sits out at -2 and below
insurance: 3
index_plays:
  - {hand: hard 16, upcard: 10, at_least: 0, play: S}
  - {hand: hard 15, upcard: 10, at_least: 4, play: S}
  - {hand: pair 10, upcard: 5, at_least: 5, play: P}
  - {hand: pair 10, upcard: 6, at_least: 4, play: P}
  - {hand: hard 10, upcard: 10, at_least: 4, play: Dh}
  - {hand: hard 12, upcard: 3, at_least: 2, play: S}
  - {hand: hard 12, upcard: 2, at_least: 3, play: S}
  - {hand: hard 11, upcard: A, at_least: 1, play: Dh}
  - {hand: hard 9, upcard: 2, at_least: 1, play: Dh}
  - {hand: hard 10, upcard: A, at_least: 4, play: Dh}
  - {hand: hard 9, upcard: 7, at_least: 3, play: Dh}
  - {hand: hard 16, upcard: 9, at_least: 5, play: S}
  - {hand: hard 13, upcard: 2, below: -1, play: H}
  - {hand: hard 12, upcard: 4, below: 0, play: H}
  - {hand: hard 12, upcard: 5, below: -2, play: H}
  - {hand: hard 12, upcard: 6, below: -1, play: H}
  - {hand: hard 13, upcard: 3, below: -2, play: H}
bankroll: 1000
risk: 5%
trials: 100M
seed: 1
