# Hunting stag pays most, but only with a partner; hunting hare is safe. Which convention holds in the long run?
# No model is called. With rare mutations the hare wins as selection grows, though one hare hunter then takes over a
# population of stag hunters only once in 1e68 tries: the way back is rarer still.
name: stag-hunt
table:
  types: [stag, hare]
  matrix: [[4, 0], [3, 2]]
evolve: { dynamics: small-mutation, size: 100 }
equilibria: true # both conventions are stable, and the hare's basin is twice the stag's
sweep:
  evolve.selection: [0, 0.01, 0.1, 1, 10]
