// What the page says about a position.

import { grouped, listed, plural } from "../words.js";
import { name } from "./triangulation.js";

const OPENING = "Click a diagonal to flip it.";

export const LOST = "This board cannot be won: no sequence of permitted flips reaches the target.";
export const ANOTHER_GAME =
  "You have another game of this puzzle. It is kept under “Your other games”.";

export function lastMove(position) {
  const { board, colours, matched, previous, slot } = position;
  if (!previous) return OPENING;
  const turned = (colour) => {
    const changed = (_, s) => s !== slot && colours[s] === colour && previous.colours[s] !== colour;
    return board.diagonals.filter(changed).map(name);
  };
  const [locked, freed] = [turned("red"), turned("green")];
  const created = name(board.diagonals[slot]) + (matched[slot] ? ", which is in place" : "");
  return [
    `${name(position.removed)} became ${created}.`,
    locked.length ? `Locked: ${listed(locked)}.` : "",
    freed.length ? `Unlocked: ${listed(freed)}.` : "",
  ]
    .join(" ")
    .trim();
}

export function whyRed(position, slot, keys) {
  const names = (slots) => slots.map((s) => name(position.board.diagonals[s]));
  const lock = position.lockedAt(slot);
  const cause = lock.previous
    ? `move ${lock.count} flipped its neighbour ${name(lock.removed)}`
    : "it was red when the board was entered";
  const remedy = keys.length
    ? `Flip ${listed(names(keys), "disjunction")} to turn it green.`
    : "Its neighbours are red too: unlock one of them first, and flip that.";
  return `${names([slot])} is red, so it cannot flip: ${cause}. ${remedy}`;
}

/** How far the win is, by a reply of /v1/hint. */
export function distanceToWin({ status, remaining, lower_bound }) {
  return status === "optimal"
    ? `At best, ${plural(remaining, "flip")} to go.`
    : `The best win found takes ${plural(remaining, "flip")}; none takes under ${lower_bound}.`;
}

export function verdict(moves, par) {
  if (moves === par) return `Perfect: ${plural(moves, "flip")}`;
  return `Solved in ${plural(moves, "flip")}`;
}

export function aboutColouring({ clashes, possible, winning }) {
  if (!possible)
    return "Every diagonal is red, so the board has only three colours, and nothing can flip.";
  const rule = "Green lies between equal signs, with four colours around it; red between + and −.";
  const choice =
    possible > 1
      ? `White can be either, so ${grouped(possible)} colourings fit this position.`
      : "Only this colouring fits this position.";
  const fits =
    winning > 1
      ? `This is one of ${grouped(winning)} that fit the target`
      : "This one fits the target";
  const outlook = winning
    ? `${fits} too: you can win without changing it.`
    : `${possible > 1 ? "None fits" : "It does not fit"} the target: here the pink ` +
      `${listed(clashes.map(name))} would join like colours. ` +
      "To win, you must bring back a white diagonal.";
  return `${rule} ${choice} ${outlook}`;
}
