kind: draw
deal: {hand: 5}
given: category(hand) >= pair
ask:
  full_house: category(hand) == full_house
trials: 1M
expect:
  full_house: 3744/1296420
