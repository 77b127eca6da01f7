// From a figure to what the sheet draws: its own sketch, or the `drawing` of a reply.

import { approximate } from "./exact.js";
import { COLUMNS, ROWS, endsOf } from "./sketch.js";

const MOST_NAMES = 40;
const MOST_NUMBERS = 2000;
const INSET = 0.4;

export const sketchPicture = ({ segments, numbers }) => ({
  editable: true,
  segments: segments.map(endsOf),
  numbers: numbers.map(({ at, value }) => ({ at: approximate(at), value })),
});

/** The map from a drawing's own coordinates to the middle of the sheet. */
export function fitToSheet({ segments, y_down }) {
  const ends = segments.flatMap((segment) => [segment.slice(0, 2), segment.slice(2)]);
  const extreme = (pick, i) => ends.reduce((best, end) => pick(best, end[i]), ends[0]?.[i] ?? 0);
  const [low, high] = [Math.min, Math.max].map((pick) => [extreme(pick, 0), extreme(pick, 1)]);
  const room = (cells, i) => (cells - 2 * INSET) / (high[i] - low[i]);
  const scale = Math.min(room(COLUMNS, 0), room(ROWS, 1));
  return ([x, y]) => [
    COLUMNS / 2 + scale * (x - (low[0] + high[0]) / 2),
    ROWS / 2 + scale * (y - (low[1] + high[1]) / 2) * (y_down ? 1 : -1),
  ];
}

/** Vertices are labelled only where the names are the file's own. */
export function filePicture({ segments, numbers, points }, place, named) {
  const names = named ? Object.entries(points) : [];
  const few = (list, most) => (list.length <= most ? list : []);
  return {
    segments: segments.map((segment) => [place(segment.slice(0, 2)), place(segment.slice(2))]),
    numbers: few(numbers, MOST_NUMBERS).map(({ at, value }) => ({ at: place(at), value })),
    names: few(names, MOST_NAMES).map(([value, at]) => ({ at: place(at), value })),
  };
}

/** A triangle's outline. In a schematic drawing its sides bend at the points along them. */
export function outline({ corners }, { points, lines, schematic }) {
  const names = corners.map(String);
  const side = (from, i) => {
    const to = names[(i + 1) % 3];
    const line = schematic && lines.find((on) => on.includes(from) && on.includes(to));
    if (!line) return [from];
    const ordered = line.indexOf(from) < line.indexOf(to) ? line : [...line].reverse();
    return ordered.slice(ordered.indexOf(from), ordered.indexOf(to));
  };
  return names.flatMap(side).map((name) => points[name]);
}
