# What does it cost to play a chart that is short enough to learn on the way to the casino?
kind: blackjack
strategy: simple_chart.csv
