// The maze rule. A diagonal of the start is white and may always flip. Any other is green when it
// is created. A flip toggles green and red on the sides of its quadrilateral, and red cannot flip.

import { Triangulation, includes, key } from "./triangulation.js";

const TOGGLED = { white: "white", green: "red", red: "green" };

/** One moment of a game. Positions never change; each knows the one before it. */
export class Position {
  constructor(puzzle, board, colours, previous = null, slot = null) {
    Object.assign(this, { puzzle, board, colours, previous, slot });
    this.count = previous ? previous.count + 1 : 0;
    const target = new Set(puzzle.target.map(key));
    this.matched = board.diagonals.map((diagonal) => target.has(key(diagonal)));
    this.won = this.matched.every(Boolean);
  }

  /** Where play begins: the start, or the position that the puzzle gives. */
  static start(puzzle) {
    const { diagonals = puzzle.start, red = [] } = puzzle.position ?? {};
    const colourOf = (d) =>
      includes(puzzle.start, d) ? "white" : includes(red, d) ? "red" : "green";
    return new Position(puzzle, new Triangulation(puzzle.n, diagonals), diagonals.map(colourOf));
  }

  permits(slot) {
    const colour = Number.isInteger(slot) && this.colours[slot];
    return !this.won && (colour === "white" || colour === "green");
  }

  after(slot) {
    if (!this.permits(slot)) throw new RangeError(`slot ${slot} cannot flip`);
    const board = this.board.flipped(slot);
    const colours = [...this.colours];
    for (const side of this.board.neighbours(slot)) colours[side] = TOGGLED[colours[side]];
    colours[slot] = includes(this.puzzle.start, board.diagonals[slot]) ? "white" : "green";
    return new Position(this.puzzle, board, colours, this, slot);
  }

  /** The diagonal that the last move removed. */
  get removed() {
    return this.previous.board.diagonals[this.slot];
  }

  /** Every position from the start to this one. */
  history() {
    const line = [];
    for (let position = this; position; position = position.previous) line.push(position);
    return line.reverse();
  }

  /** The diagonals flipped on the way here. */
  moves() {
    return this.history()
      .slice(1)
      .map((position) => position.removed);
  }

  /** The position whose move last turned this red diagonal red, or the first if it always was. */
  lockedAt(slot) {
    let position = this;
    while (position.previous?.colours[slot] === "red") position = position.previous;
    return position;
  }
}
