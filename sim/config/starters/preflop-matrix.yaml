# Each of the 169 hold'em starting hands against each other. Run it with: sim run THIS_FILE
kind: preflop-matrix
method: exact         # or sample, with trials shared among all the matchups
