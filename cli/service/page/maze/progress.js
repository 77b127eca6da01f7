// Which game to open, and the saved games of the puzzles played last.

import { load, store } from "../storage.js";
import { Game } from "./game.js";
import { LARGEST, LAST_SEED, SMALLEST, isSeed, isSize } from "./recipe.js";

const KEPT_GAMES = 20;
const FIRST_SIZE = 8;

function saves() {
  const { games } = load("maze");
  return Array.isArray(games) ? games : [];
}

const isSaveOf = (n, seed) => (save) => save?.sides === n && save.seed === seed;

export function remember(game) {
  const same = isSaveOf(game.puzzle.n, game.puzzle.seed);
  const others = saves().filter((save) => !same(save));
  store("maze", { games: [game.toSave(), ...others].slice(0, KEPT_GAMES) });
}

export const randomGame = (n) => new Game(n, crypto.getRandomValues(new Uint32Array(1))[0]);

/** The game that a query string asks for, or else the last one played, with any complaint. */
export function gameFor(query) {
  const given = new URLSearchParams(query);
  const whole = (name) => (/^\d+$/.test(given.get(name)?.trim()) ? Number(given.get(name)) : NaN);
  const [n, seed] = [whole("n"), whole("seed")];
  if (isSize(n) && isSeed(seed)) {
    return { game: Game.fromSave(saves().find(isSaveOf(n, seed))) ?? new Game(n, seed) };
  }
  if (isSize(n) && !given.has("seed")) return { game: randomGame(n) };
  const game = Game.fromSave(saves()[0]) ?? randomGame(FIRST_SIZE);
  if (!given.has("n") && !given.has("seed")) return { game };
  const fault = isSize(n) ? `a seed from 0 to ${LAST_SEED}` : `n from ${SMALLEST} to ${LARGEST}`;
  return { game, complaint: `That link needs ${fault}, so this is another puzzle.` };
}
