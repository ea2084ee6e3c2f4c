# How often does each poker hand come up in seven cards?
kind: hands
cards: 7              # 5, 6 or 7
wheel: true           # false: an ace is never low, so A-2-3-4-5 is no straight
# known: 9h 8h        # cards you already hold; they count towards the seven

method: both          # sample, and put the exact answer beside each estimate
trials: 100M
seed: 1
