# Two populations want to meet, but prefer different places. Alpha-rank says how long each pair of habits lasts.
# No model is called. The second population cares more about where, so its favourite holds most of the time.
name: battle-of-the-sexes-ranked
table:
  types: [opera, football]
  columnTypes: [at-opera, at-football]
  matrix: [[3, 0], [0, 2]]
  columnMatrix: [[1, 0], [0, 3]]
evolve: { dynamics: alpha-rank, size: 20, selection: 0.1 }
equilibria: true
