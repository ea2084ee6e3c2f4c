# The exact equity of each of the 169 starting hands against each other, heads-up.
# It takes a few seconds. matrix.csv has the whole table.
kind: preflop-matrix
method: exact
