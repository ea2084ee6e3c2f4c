# How many lands should a 60-card deck play to make every land drop?
kind: draw
deck:
  - {name: land, count: 24}
  - {name: spell, fill_to: 60}    # the deck stays at 60 as the lands change
deal:
  opening: 7
  draws: 3                        # on the play, one for each turn after the first
ask:
  on_curve: count(opening + draws, land) > size(draws)
sweep:
  deck.land.count: 20..28
  deal.draws: [2, 3, 4]           # turns three, four and five
