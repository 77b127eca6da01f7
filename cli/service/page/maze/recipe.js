// From a size and a seed to the puzzle that Fabian Lackner's Triangulation Maze shows for them.

import { Triangulation, key } from "./triangulation.js";

export const SMALLEST = 7;
export const LARGEST = 17;
export const LAST_SEED = 2 ** 32 - 1;

const ATTEMPTS = 12;

export const isSize = (n) => Number.isInteger(n) && n >= SMALLEST && n <= LARGEST;
export const isSeed = (seed) => Number.isInteger(seed) && seed >= 0 && seed <= LAST_SEED;

/** The Mulberry32 stream, as fractions of 2^32. */
function fractions(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) >>> 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

export function gamePuzzle(n, seed) {
  const fraction = fractions(seed);
  const draw = (list) => list[Math.floor(fraction() * list.length)];
  const slots = [...Array(n - 3).keys()];
  const fan = new Triangulation(n, slots.map((slot) => [0, slot + 2]));

  for (let attempt = 0; attempt < ATTEMPTS; attempt += 1) {
    let start = fan;
    for (let i = 0; i < 24 + 3 * n; i += 1) start = start.flipped(draw(slots));

    // The target lies at the end of a walk that leaves behind every diagonal near the start.
    const near = new Set([...start.diagonals, ...slots.map((s) => start.opposite(s))].map(key));
    let walk = start;
    let last = -1;
    const isNear = (slot) => near.has(key(walk.diagonals[slot]));
    for (let step = 0; step < 30 * n; step += 1) {
      let candidates = slots.filter((slot) => slot !== last);
      if (candidates.some(isNear) && fraction() < 0.75) candidates = candidates.filter(isNear);
      last = draw(candidates);
      walk = walk.flipped(last);
      if (!slots.some(isNear)) return { n, seed, start: start.diagonals, target: walk.diagonals };
    }
  }

  const start = slots.filter((slot) => slot % 2).reduce((board, slot) => board.flipped(slot), fan);
  const target = [[3, 6], [1, 3], [1, 6], [3, 5]];
  for (let v = 7; v < n; v += 1) target.push([1, v]);
  return { n, seed, start: start.diagonals, target };
}
