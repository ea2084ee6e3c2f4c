# The commonest shapes of a bridge hand, and how often it opens one notrump.
kind: draw
deal:
  hand: 13
ask:
  4-4-3-2: shape(hand, suit) == [4, 4, 3, 2]
  5-3-3-2: shape(hand, suit) == [5, 3, 3, 2]
  5-4-3-1: shape(hand, suit) == [5, 4, 3, 1]
  5-4-2-2: shape(hand, suit) == [5, 4, 2, 2]
  4-3-3-3: shape(hand, suit) == [4, 3, 3, 3]
  void: shape(hand, suit)[3] == 0
  1NT: >
    15 <= sum(hand, hcp) <= 17
    and shape(hand, suit) in [[4,3,3,3], [4,4,3,2], [5,3,3,2]]
  longest_suit: shape(hand, suit)[0]
expect:
  4-4-3-2: 21.55%
  4-3-3-3: 10.54%
