// The figures that the user edits, with their undo history. They are kept between visits.
//
// A figure is `{ segments, numbers, frame }`. One from a file also has its `name`, the `tolerance`
// and the `doubts` of its reading, and perhaps a `picture`. It lies on top of the user's own
// drawing, which comes back when the file is cleared away.

import { History } from "../history.js";
import { distance, distanceToSegment, nearest } from "../plane.js";
import { load, store, watch } from "../storage.js";
import { isCoordinate } from "./exact.js";
import { GRID, fromSheet, isFrame, toSheet, unitOf } from "./frame.js";
import { writtenAt } from "./scene.js";
import { linesOf } from "./snap.js";

const SAME_PLACE = 0.25;
const TRACING_TOLERANCE = 0.12; // of the distance between dots: about five pixels on a desktop

const EMPTY = { segments: [], numbers: [], frame: GRID };
const EXAMPLE = {
  segments: [
    [8, 1, 0, 13], [8, 1, 16, 13], [0, 13, 16, 13], [8, 1, 8, 13], [4, 7, 12, 7], [0, 13, 12, 7],
  ],
  numbers: [[7, 5, "3"], [9, 5, "8"], [5, 9, "5"], [9, "31/4", "2"], [6, 12, "IV"], [11, 11, "7"]]
    .map(([x, y, value]) => ({ at: [x, y], value })),
  frame: GRID,
};

function isFigure({ segments, numbers, frame, doubts = [], picture }) {
  const holds = (list, length) =>
    Array.isArray(list) && list.length === length && list.every(isCoordinate);
  const isDoubt = (doubt) =>
    Boolean(doubt?.text?.trim?.()) && doubt.places?.every?.((place) => holds(place, 2));
  return (
    Array.isArray(segments) &&
    segments.every((segment) => holds(segment, 4)) &&
    Array.isArray(numbers) &&
    numbers.every((number) => holds(number?.at, 2)) &&
    Array.isArray(doubts) &&
    doubts.every(isDoubt) &&
    isFrame(frame) &&
    (!picture || holds(picture.size, 2))
  );
}

function stored(name) {
  const { format_version, ...figure } = { frame: GRID, ...load(name) };
  return isFigure(figure) ? figure : null;
}

const bothStored = () => ({ drawing: stored("figure") ?? EXAMPLE, file: stored("figure-file") });

export class Sketch {
  history = new History(bothStored());
  kept = true; // whether the browser holds the figures as they are now

  /** `changed()` is called when another tab has changed a figure. This one follows, and can undo it. */
  constructor(changed) {
    for (const name of ["figure", "figure-file"]) {
      watch(name, () => {
        this.history.change(bothStored());
        changed();
      });
    }
  }

  get figure() {
    return this.history.now.file ?? this.history.now.drawing;
  }

  undo() {
    this.history.undo();
    this.#store();
  }

  redo() {
    this.history.redo();
    this.#store();
  }

  open(file) {
    this.#change({ file });
  }

  /** Take away what is on top: a picture's lines, then the file, and only then the drawing. */
  clear() {
    const { file } = this.history.now;
    if (file?.picture && file.segments.length)
      this.#edit({ segments: [], numbers: [], doubts: [] });
    else this.#change(file ? { file: null } : { drawing: EMPTY });
  }

  showExample() {
    const { drawing } = this.history.now;
    const isBlank = drawing === EXAMPLE || drawing.segments.length + drawing.numbers.length === 0;
    this.#change(
      isBlank ? { drawing: EXAMPLE, file: null } : { file: { ...EXAMPLE, name: "Example" } },
    );
  }

  addLine(from, to) {
    const { segments, frame, picture, tolerance } = this.figure;
    // Lines that meet in a picture miss each other a little when they are traced by hand.
    const traced = Number((TRACING_TOLERANCE * unitOf(frame)).toPrecision(2));
    this.#edit({
      segments: [...segments, [...from, ...to]],
      tolerance: picture ? traced : tolerance,
    });
  }

  /** The number that stands or is written within reach of a point, if any. */
  numberNear(point, reach) {
    const { figure } = this;
    const gap = (number) => {
      const at = toSheet(figure.frame, number.at);
      return distanceToSegment(point, at, writtenAt(figure, at));
    };
    return figure.numbers[nearest(figure.numbers, gap, reach)];
  }

  /** Write a number at a point, over any within reach. An empty one only removes. */
  setNumber(point, value, reach) {
    const { numbers, frame, doubts } = this.figure;
    const old = this.numberNear(point, reach);
    if (value === String(old?.value ?? "")) return;
    const at = old?.at ?? fromSheet(frame, point);
    const others = numbers.filter((number) => number !== old);
    const isHere = (place) => distance(toSheet(frame, place), toSheet(frame, at)) < SAME_PLACE;
    const isSettled = ({ places }) => places.length === 1 && isHere(places[0]);
    this.#edit({
      numbers: value ? [...others, { at, value }] : others,
      doubts: doubts?.filter((doubt) => !isSettled(doubt)),
    });
  }

  /** Remove the number at a point, or else the nearest line. */
  erase(point, reach) {
    if (this.numberNear(point, reach)) {
      this.setNumber(point, "", reach);
      return;
    }
    const gap = ({ ends }) => distanceToSegment(point, ...ends);
    const index = nearest(linesOf(this.figure), gap, reach);
    if (index >= 0) this.#edit({ segments: this.figure.segments.filter((_, i) => i !== index) });
  }

  /** Replace the file's doubts, as part of opening it: this is no step to undo. */
  keepDoubts(doubts) {
    this.history.now = { ...this.history.now, file: { ...this.figure, doubts } };
    this.#store();
  }

  /** Drop a doubt of the reading, which the user has checked. */
  settle(doubt) {
    this.#edit({ doubts: this.figure.doubts.filter((other) => other !== doubt) });
  }

  #edit(parts) {
    this.#change({ [this.history.now.file ? "file" : "drawing"]: { ...this.figure, ...parts } });
  }

  #change(layers) {
    this.history.change({ ...this.history.now, ...layers });
    this.#store();
  }

  #store() {
    const { drawing, file } = this.history.now;
    const fileKept = store("figure-file", file);
    if (!fileKept) store("figure-file", null); // an older file must not pass for this one
    this.kept = store("figure", drawing) && fileKept;
  }
}
