# Among five models and their thinking versions, who takes over a one-shot public goods game?
# No model is called. Each type is [times it contributed, trials], as published by Li and Shirado (2025).
name: do-thinking-models-take-over
game: { kind: public-goods, players: 4, endowment: 100, multiplier: 2 }
types:
  - { name: gpt-4o, profile: { first: [96, 100] }, factors: { model: openai, thinking: "off" } }
  - { name: o1, profile: { first: [20, 100] }, factors: { model: openai, thinking: "on" } }
  - { name: gemini-2.0-flash, profile: { first: [100, 100] }, factors: { model: gemini, thinking: "off" } }
  - { name: gemini-2.0-flash-thinking, profile: { first: [2, 100] }, factors: { model: gemini, thinking: "on" } }
  - { name: deepseek-v3, profile: { first: [23, 100] }, factors: { model: deepseek, thinking: "off" } }
  - { name: deepseek-r1, profile: { first: [0, 100] }, factors: { model: deepseek, thinking: "on" } }
  - { name: claude-3.7-sonnet, profile: { first: [99, 100] }, factors: { model: claude, thinking: "off" } }
  - { name: claude-3.7-sonnet-thinking, profile: { first: [93, 100] }, factors: { model: claude, thinking: "on" } }
  - { name: qwen3-30b, profile: { first: [64, 100] }, factors: { model: qwen, thinking: "off" } }
  - { name: qwen3-30b-thinking, profile: { first: [0, 100] }, factors: { model: qwen, thinking: "on" } }
evolve: { dynamics: replicator, time: 200 }
