// A game in progress: the position, what can be redone, and its saved form.

import { gamePuzzle, isSeed, isSize } from "./recipe.js";
import { Position } from "./rules.js";

export const MAX_MOVES = 10000;

const RECIPE_VERSION = 3;

export class Game {
  constructor(n, seed) {
    this.puzzle = gamePuzzle(n, seed);
    this.position = Position.start(this.puzzle);
    this.undone = []; // slots, with the next one to redo last
  }

  /** The game of a save, or null where the save is not valid. */
  static fromSave(save) {
    const { version, sides, seed, moves, undone = [] } = save ?? {};
    if (version !== RECIPE_VERSION || !isSize(sides) || !isSeed(seed)) return null;
    if (!Array.isArray(moves) || !Array.isArray(undone)) return null;
    if (moves.length + undone.length > MAX_MOVES) return null;
    const game = new Game(sides, seed);
    for (const slot of [...moves, ...[...undone].reverse()]) {
      if (!game.position.permits(slot)) return null;
      game.flip(slot);
    }
    undone.forEach(() => game.undo());
    return game;
  }

  /** The original game's save, which `flipwise hint` reads too, with the moves to redo. */
  toSave() {
    const { n, seed } = this.puzzle;
    const moves = this.position.history().slice(1).map((position) => position.slot);
    return { version: RECIPE_VERSION, sides: n, seed, moves, undone: [...this.undone] };
  }

  get link() {
    return `?n=${this.puzzle.n}&seed=${this.puzzle.seed}`;
  }

  flip(slot) {
    this.position = this.position.after(slot);
    this.undone = [];
  }

  undo() {
    if (!this.position.previous) return;
    this.undone.push(this.position.slot);
    this.position = this.position.previous;
  }

  redo() {
    if (this.undone.length) this.position = this.position.after(this.undone.pop());
  }

  /** Back to the start. The moves can still be redone, so a slip of the hand loses nothing. */
  reset() {
    while (this.position.previous) this.undo();
  }
}
