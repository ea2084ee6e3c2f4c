# The chance of each poker hand. Run it with: sim run THIS_FILE
kind: hands
cards: 7              # 5, 6 or 7
# known: 9h 8h        # cards already held; they count towards the total
wheel: true           # false: an ace is never low

# With no trials or precision, the answer is exact.
# trials: 10M
# seed: 1
