// The figure that the user draws, in grid units, with its undo history. It is kept between visits.

import { distance, distanceToSegment, nearest } from "../plane.js";
import { load, store } from "../storage.js";
import { approximate, fraction, isExact, meeting } from "./exact.js";

export const COLUMNS = 16;
export const ROWS = 14;

const SNAP_REACH = 0.4;
const PICK_REACH = 0.5;
const NUMBER_GRAIN = 40;

const EMPTY = { segments: [], numbers: [] };
const EXAMPLE = {
  segments: [
    [8, 1, 0, 13], [8, 1, 16, 13], [0, 13, 16, 13], [8, 1, 8, 13], [4, 7, 12, 7], [0, 13, 12, 7],
  ],
  numbers: [[7, 5, "3"], [9, 5, "8"], [5, 9, "5"], [9, "31/4", "2"], [6, 12, "IV"], [11, 11, "7"]]
    .map(([x, y, value]) => ({ at: [x, y], value })),
};

export const endsOf = (segment) => [approximate(segment.slice(0, 2)), approximate(segment.slice(2))];

function isFigure({ segments, numbers }) {
  const holds = (list, length) => Array.isArray(list) && list.length === length && list.every(isExact);
  return (
    Array.isArray(segments) && segments.every((segment) => holds(segment, 4)) &&
    Array.isArray(numbers) && numbers.every((number) => holds(number?.at, 2))
  );
}

export class Sketch {
  #past = [];

  constructor() {
    const { segments, numbers } = load("figure");
    this.figure = isFigure({ segments, numbers }) ? { segments, numbers } : EXAMPLE;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  undo() {
    this.figure = this.#past.pop() ?? this.figure;
    store("figure", this.figure);
  }

  clear() {
    this.#change(EMPTY);
  }

  showExample() {
    this.#change(EXAMPLE);
  }

  addLine(from, to) {
    this.#change({ segments: [...this.figure.segments, [...from, ...to]] });
  }

  numberNear(point) {
    const { numbers } = this.figure;
    return numbers[nearest(numbers, ({ at }) => distance(point, approximate(at)), PICK_REACH)];
  }

  /** Write a number at a point, over any that stands there. An empty one only removes. */
  setNumber(point, value) {
    const old = this.numberNear(point);
    if (value === (old?.value ?? "")) return;
    const at = old?.at ?? point.map((x) => fraction(Math.round(x * NUMBER_GRAIN), NUMBER_GRAIN));
    const others = this.figure.numbers.filter((number) => number !== old);
    this.#change({ numbers: value ? [...others, { at, value }] : others });
  }

  /** Remove the number at a point, or else the nearest line. */
  erase(point) {
    if (this.numberNear(point)) {
      this.setNumber(point, "");
      return;
    }
    const { segments } = this.figure;
    const index = nearest(segments, (s) => distanceToSegment(point, ...endsOf(s)), PICK_REACH);
    if (index >= 0) this.#change({ segments: segments.filter((_, i) => i !== index) });
  }

  /** The exact point that the pen takes: a crossing or a line's end close by, or else a dot. */
  snap(point) {
    const gap = (exact, segment) => distanceToSegment(approximate(exact), ...endsOf(segment));
    const close = this.figure.segments.filter(
      (segment) => distanceToSegment(point, ...endsOf(segment)) < SNAP_REACH,
    );
    const marks = close.flatMap((segment) => [segment.slice(0, 2), segment.slice(2)]);
    close.forEach((first, i) => {
      for (const second of close.slice(0, i)) {
        const crossing = meeting(first, second);
        if (crossing && gap(crossing, first) + gap(crossing, second) < 1e-9) marks.push(crossing);
      }
    });
    const away = (exact) => distance(point, approximate(exact));
    const dot = point.map(Math.round);
    const reach = Math.min(SNAP_REACH, away(dot) + 0.15); // a dot that is clearly meant still wins
    return marks[nearest(marks, away, reach)] ?? dot;
  }

  #change(parts) {
    this.#past.push(this.figure);
    this.figure = { ...this.figure, ...parts };
    store("figure", this.figure);
  }
}
