# What a blackjack strategy wins. Run it with: sim run THIS_FILE
kind: blackjack
rules:                        # these are the defaults
  decks: 6                    # any number, or infinite
  hit_soft_17: false
  blackjack_pays: 3:2
  double_on: any_two          # or hard_9_11, hard_10_11
  double_after_split: true
  max_split_hands: 4
  resplit_aces: false
  hit_split_aces: false
  surrender: none             # or late, early
  peek: true                  # false: no hole card
  original_bets_only: false   # with no hole card, a dealer blackjack spares doubles and splits

strategy: basic               # or optimal, or a chart's CSV file

# As it stands, each round has a fresh shoe and the answer is exact. To deal to a cut card:
# penetration: 75%
# seats: 1
# count: hi-lo                # or ko, or tags by rank
# bets: {1: 1, 2: 4, 3: 8}    # units by true count; 0 sits out
# insurance: 3                # from this true count up
# index_plays:
#   - {hand: hard 16, upcard: 10, at_least: 0, play: S}
# bankroll: 1000              # in units, for the risk of ruin
# trials: 100M
# seed: 1
