# The KO count needs no division: from -20 with six decks, it bets on the running count.
kind: blackjack
rules: {decks: 6}
penetration: 75%
seats: 3
count: ko
true_count: running
bets: {-5: 1, -4: 2, -2: 4, 0: 6, 2: 8, 4: 10}
insurance: 3
trials: 50M
seed: 1
