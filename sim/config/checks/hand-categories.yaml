kind: hands
sweep: {cards: [5, 6, 7]}
expect:
  5: {full_house: {count: 3744}}
  7: {full_house: {count: 3473184}}
