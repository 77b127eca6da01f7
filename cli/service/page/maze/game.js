// A game in progress: the position, what can be redone, and its saved form.

import { grouped } from "../words.js";
import { puzzleLink } from "./link.js";
import { Refusal, checkedPuzzle, isPair, unlessRefused } from "./puzzle.js";
import { gamePuzzle, isSeed, isSize } from "./recipe.js";
import { Position } from "./rules.js";
import { name } from "./triangulation.js";

export const MAX_MOVES = 10000;

const RECIPE_VERSION = 3;

function whyNot({ won, colours }, move, slot) {
  if (won) return "the game is won before it";
  const diagonal = isPair(move) ? name(move) : "its diagonal";
  return `${diagonal} is ${colours[slot] === "red" ? "red" : "not on the board"}`;
}

export class Game {
  undone = []; // slots, with the next one to redo last

  /** Each move is a slot, or the diagonal to flip. */
  constructor(puzzle, moves = []) {
    if (moves.length > MAX_MOVES)
      throw new Refusal(`a game holds ${grouped(MAX_MOVES)} moves at most`);
    this.puzzle = puzzle;
    this.link = puzzleLink(puzzle);
    this.position = Position.start(puzzle);
    for (const move of moves) {
      const slot = isPair(move) ? this.position.board.slotOf(move) : move;
      if (!this.position.permits(slot)) {
        const cause = whyNot(this.position, move, slot);
        throw new Refusal(`move ${this.position.count + 1} cannot be played: ${cause}`);
      }
      this.flip(slot);
    }
  }

  /** The game of a save, or null where the save is not valid. */
  static fromSave(save) {
    const { version, sides, seed, start, moves, undone = [] } = save ?? {};
    if (!start && (version !== RECIPE_VERSION || !isSize(sides) || !isSeed(seed))) return null;
    if (!Array.isArray(moves) || !Array.isArray(undone)) return null;
    return unlessRefused(() => {
      const puzzle = start ? checkedPuzzle(save) : gamePuzzle(sides, seed);
      const game = new Game(puzzle, [...moves, ...[...undone].reverse()]);
      undone.forEach(() => game.undo());
      return game;
    });
  }

  /**
   * The original game's save where that can hold the game, and else a puzzle file. `flipwise hint`
   * reads both. They have the moves to redo as well.
   */
  toSave() {
    const { n, seed, position } = this.puzzle;
    const undone = [...this.undone];
    if (seed === undefined || position) return { ...this.puzzle, moves: this.moves, undone };
    const moves = this.position
      .history()
      .slice(1)
      .map((step) => step.slot);
    return { version: RECIPE_VERSION, sides: n, seed, moves, undone };
  }

  /** The diagonals flipped so far. */
  get moves() {
    return this.position.moves();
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
