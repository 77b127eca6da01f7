// The drawing of a figure, with one triangle shaded. Points are in grid units, with y downwards.

import { pointerAt, svg, through } from "../dom.js";
import { isInside } from "../plane.js";
import { COLUMNS, ROWS } from "./sketch.js";

const CELL = 40;
const MARGIN = 20;

const onSheet = (point) => point.map((x) => MARGIN + CELL * x);
const path = (kind, d) => svg("path", { class: kind, d });

export const clamped = ([x, y]) => [
  Math.max(0, Math.min(COLUMNS, x)),
  Math.max(0, Math.min(ROWS, y)),
];

export class Sheet {
  #numbers = [];

  constructor(root) {
    this.root = root;
    const dots = [];
    for (let x = 0; x <= COLUMNS; x += 1) {
      for (let y = 0; y <= ROWS; y += 1) dots.push(`${through(onSheet([x, y]))}h0.01`);
    }
    this.dots = path("dots", dots.join(""));
    this.shade = path("shade", "");
    this.edge = path("edge", "");
    this.lines = path("lines", "");
    this.labels = svg("g");
    this.pen = svg("g");
    root.append(this.dots, this.shade, this.lines, this.edge, this.labels, this.pen);
  }

  pointOf(event) {
    return clamped(pointerAt(this.root, event).map((x) => (x - MARGIN) / CELL));
  }

  /** Put an HTML element over a point of the sheet. */
  placeOver(element, point) {
    const [x, y] = onSheet(point);
    const screen = new DOMPoint(x, y).matrixTransform(this.root.getScreenCTM());
    const frame = this.root.getBoundingClientRect();
    element.style.left = `${Math.max(36, Math.min(frame.width - 36, screen.x - frame.x))}px`;
    element.style.top = `${screen.y - frame.y}px`;
  }

  /** `segments` are pairs of points; `numbers` and `names` have `at` and `value`. */
  draw({ segments = [], numbers = [], names = [], editable = false }) {
    const label = (kind) => ({ at, value }) => {
      const [x, y] = onSheet(at);
      return { at, text: svg("text", { class: kind, x, y }, String(value)) };
    };
    const size = (count) => `${Math.max(7, Math.min(26, 150 / Math.sqrt(count)))}px`;
    this.root.classList.toggle("editable", editable);
    this.root.style.setProperty("--number-size", size(numbers.length));
    this.root.style.setProperty("--line-width", Math.max(0.6, Math.min(3, 20 / Math.sqrt(segments.length))));
    this.lines.setAttribute("d", segments.map((ends) => through(...ends.map(onSheet))).join(""));
    this.#numbers = numbers.map(label("number"));
    this.labels.replaceChildren();
    for (const { text } of [...names.map(label("name")), ...this.#numbers]) this.labels.append(text);
    this.highlight(null);
  }

  /** Shade the polygon with these corners, or nothing. Gives the numbers inside it. */
  highlight(corners) {
    const d = corners ? `${through(...corners.map(onSheet))}Z` : "";
    for (const part of [this.shade, this.edge]) part.setAttribute("d", d);
    for (const { at, text } of this.#numbers) {
      text.classList.toggle("outside", Boolean(corners) && !isInside(at, corners));
    }
    const inside = this.#numbers.filter(({ text }) => !text.classList.contains("outside"));
    return inside.map(({ text }) => text.textContent);
  }

  /** Show the pen at a point, with the line that it has begun, if any. */
  showPen(point, from) {
    const ring = (at) => svg("circle", { class: "pen", cx: onSheet(at)[0], cy: onSheet(at)[1], r: 7 });
    const band = point && from ? [path("band", through(onSheet(from), onSheet(point)))] : [];
    this.pen.replaceChildren(...band, ...[from, point].filter(Boolean).map(ring));
  }
}
