# In the 11-20 money request game, do people hold their own against players who think 0 to 5 steps ahead?
# No model is called. People's requests are the percentages that Arad and Rubinstein (2012) found among 108 subjects,
# taken here as counts out of 100.
name: can-people-beat-level-k
game: { kind: money-request, variant: basic }
types:
  - { name: people, responses: { 11: 4, 12: 0, 13: 3, 14: 6, 15: 1, 16: 6, 17: 32, 18: 30, 19: 12, 20: 6 } }
  - { strategy: level-k, level: [0, 1, 2, 3, 4, 5] } # they request 20, 19, ..., 15
evolve: { dynamics: replicator, time: 200 }
