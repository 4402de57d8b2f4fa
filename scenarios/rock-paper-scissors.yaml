# Each type beats one and loses to another, and a loss costs more than a win brings. Does any of them last?
# No model is called. The population swings from one type to the next, so the three tie however the averages fall.
name: rock-paper-scissors
seed: 1
table:
  types: [rock, paper, scissors]
  matrix: [[0, -2, 1], [1, 0, -2], [-2, 1, 0]]
evolve: { dynamics: moran, size: 100, selection: 1, mutation: 0.01, steps: 100000, runs: 1 } # one run shows the swings
equilibria: { starts: 0 } # the even mixture is the only equilibrium, and it repels
