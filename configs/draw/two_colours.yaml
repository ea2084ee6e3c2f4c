# Does a black and green deck open with both of its colours?
kind: draw
deck: two_colours.txt
tags:
  black: [Swamp, Overgrown Tomb]
  green: [Forest, Overgrown Tomb]
deal:
  hand: 7
given: 2 <= count(hand, land) <= 5    # a hand worth keeping
ask:
  both_colours: black in hand and green in hand
  turn_one_elf: Llanowar_Elves in hand and green in hand
  lands: count(hand, land)
