kind: preflop-matrix
expect: {AA: {KK: 0.8194605047}}
