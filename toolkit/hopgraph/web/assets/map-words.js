// The map's words for distances. With no usable goal, it measures to a farthest state instead.

import { count, number } from "./dom.js";

export let goalName = "goal";
export let noPath = "no path";

/** Call this first, with the answer of map.json. */
export function nameTheGoal({ goal_is_farthest, scope }) {
  noPath = scope === "stored" ? "no stored path" : "no path";
  goalName = goal_is_farthest ? "farthest state" : "goal";
}

/** A phrase for each of a state's two distances, where -1 means no path. */
export function distancesInWords(fromStart, toGoal, isLost = false) {
  const first = fromStart ? `${count(fromStart, "move")} from the start` : "the start";
  const second = toGoal ? `${number(toGoal)} to the ${goalName}` : `at the ${goalName}`;
  return [
    fromStart < 0 ? `${noPath} from the start` : first,
    isLost
      ? "lost: no path leads to the goal"
      : toGoal < 0
        ? `${noPath} to the ${goalName}`
        : second,
  ];
}
