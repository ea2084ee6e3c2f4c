# A flush draw against a set: which turn cards help, and is a call worth it?
kind: equity
players: [AhKh, QsQd]
board: Qh 7h 2c
by: next-card

pot: 150              # what is in the middle, with the bet that the first player faces
call: 50              # what the first player must pay to go all in
