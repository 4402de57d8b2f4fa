import { pick, type Random } from "../../math/random.js";
import type { Player } from "../../play/match.js";
import type { Automaton } from "../automaton.js";

/** An automaton in a seat. `streamOf` gives the random stream of each episode. */
export function scriptedPlayer(automaton: Automaton, seat: number, streamOf: (episode: number) => Random): Player {
  let state = 0;
  let random: Random;
  return {
    startEpisode(episode) {
      state = 0;
      random = streamOf(episode);
    },
    decide(turn) {
      const { actions, chances } = automaton.act(state, turn);
      return actions[pick(random, chances)];
    },
    observe({ actions }) {
      state = automaton.next(state, actions, seat);
    },
  };
}
