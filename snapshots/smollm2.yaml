# The scenario behind smollm2.deme. `node scripts/remake-bundle.mjs` plays it afresh.
name: smollm2
description: >-
  Real replies of SmolLM2-360M-Instruct in a one-shot prisoner's dilemma, with tokens free and then charged for.
  So small a model barely follows the game: this shows the machinery, and is no finding about language models.
seed: 1
game: { kind: prisoners-dilemma }
models:
  smollm2:
    {
      provider: ollama,
      model: smollm2-360m,
      structured: true,
      temperature: 0.7,
      maxTokens: 160,
      contextTokens: 1024,
      concurrency: 1,
    }
types:
  - { reasoning: [direct, cot], framing: [partners, competitors] }
matches: 8
sweep:
  tokenPrice: [0, 0.01, 0.05]
