# A flush draw with an open-ended straight draw: how often does it get there?
kind: draw
deal:
  hero: 9h8h
  flop: Th7h2c
  turn: 1
  river: 1
ask:
  on_the_turn: category(hero + flop + turn) >= straight
  by_the_river: category(hero + flop + turn + river) >= straight
  flush: count(turn + river, hearts) >= 1
  final_hand: category(hero + flop + turn + river)
expect:
  on_the_turn: 15/47          # nine hearts, three more jacks and three more sixes
  by_the_river: 585/1081      # 1 - C(32, 2) / C(47, 2)
