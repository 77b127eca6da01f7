// Links that hold a whole game. The command line reads the same ones.
//
//   ?n=9&seed=42&moves=1-5,0-5
//   ?n=6&start=0-2,0-3,0-4&target=1-3,1-4,1-5&position=0-3,0-4,1-3&red=1-3

import { Refusal, checkedPuzzle } from "./puzzle.js";
import { LARGEST, LAST_SEED, SMALLEST, gamePuzzle, isSeed, isSize } from "./recipe.js";
import { key } from "./triangulation.js";

const LONGEST_QUERY = 4000; // servers refuse long ones, and are never sent a fragment

const field = (name, diagonals) =>
  diagonals?.length ? `&${name}=${diagonals.map(key).join(",")}` : "";

export function puzzleLink({ n, seed, start, target, position }, moves = []) {
  const ends =
    seed === undefined ? field("start", start) + field("target", target) : `&seed=${seed}`;
  const present = field("position", position?.diagonals) + field("red", position?.red);
  const fields = `n=${n}${ends}${present}${field("moves", moves)}`;
  return (fields.length > LONGEST_QUERY ? "./#" : "?") + fields;
}

/**
 * A query's `puzzle` and its `moves`, if it has them. Of a size alone, there is only `n`. This knows
 * only what `puzzleLink` writes: the service has the last word on any other link.
 */
export function readLink(query) {
  const given = new URLSearchParams(query.toLowerCase());
  const whole = (text) => (/^\d+$/.test(text?.trim()) ? Number(text) : NaN);
  const items = (name) => given.get(name)?.split(",");
  const diagonals = (name) => items(name)?.map((item) => item.split("-").map(whole));
  const [n, seed] = [whole(given.get("n")), whole(given.get("seed"))];

  let ends = { n, seed, start: diagonals("start"), target: diagonals("target") };
  if (!ends.start && !ends.target) {
    if (!["n", "seed", "position", "red", "moves"].some((name) => given.has(name))) return {};
    if (!isSize(n)) throw new Refusal(`it needs n from ${SMALLEST} to ${LARGEST}`);
    if (given.size === 1) return { n };
    if (!isSeed(seed)) throw new Refusal(`it needs a seed from 0 to ${LAST_SEED}`);
    ends = gamePuzzle(n, seed);
  }
  const position = given.has("position") && {
    diagonals: diagonals("position"),
    red: diagonals("red"),
  };
  return { puzzle: checkedPuzzle({ ...ends, position }), moves: diagonals("moves") };
}
