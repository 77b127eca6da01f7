// The drawing of a figure, with one triangle shaded. Points are the sheet's: see frame.js.

import { pointerAt, setAttributes, svg, through } from "../dom.js";
import { isInside } from "../plane.js";
import { COLUMNS, ROWS } from "./frame.js";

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
    this.picture = svg("image", { class: "picture", preserveAspectRatio: "none" });
    this.marks = svg("g");
    this.pen = svg("g");
    root.append(
      this.picture,
      this.dots,
      this.shade,
      this.lines,
      this.edge,
      this.labels,
      this.marks,
      this.pen,
    );
  }

  get pixelsPerUnit() {
    return CELL * this.root.getScreenCTM().a;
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
    element.style.setProperty("--across", (screen.x - frame.x) / frame.width);
  }

  /**
   * `segments` are pairs of points; `numbers` and `names` have `at` and `value`, and may be
   * `written` elsewhere; a `picture` has a `url` and two `corners`.
   */
  draw({ segments = [], numbers = [], names = [], picture = null, editable = false }) {
    const label =
      (kind) =>
      ({ at, value, written = at }) => {
        const [x, y] = onSheet(written);
        return { at, text: svg("text", { class: kind, x, y }, String(value)) };
      };
    const size = (count) => `${Math.max(7, Math.min(26, 150 / Math.sqrt(count)))}px`;
    this.root.classList.toggle("editable", editable);
    this.#lay(picture);
    this.root.style.setProperty("--number-size", size(numbers.length));
    this.root.style.setProperty(
      "--line-width",
      Math.max(0.6, Math.min(3, 20 / Math.sqrt(segments.length))),
    );
    this.lines.setAttribute("d", segments.map((ends) => through(...ends.map(onSheet))).join(""));
    this.#numbers = numbers.map(label("number"));
    this.labels.replaceChildren();
    for (const { text } of [...names.map(label("name")), ...this.#numbers])
      this.labels.append(text);
    this.highlight(null);
  }

  #lay(picture) {
    this.root.classList.toggle("pictured", Boolean(picture));
    if (!picture) return;
    const [[x, y], [right, bottom]] = picture.corners.map(onSheet);
    setAttributes(this.picture, { x, y, width: right - x, height: bottom - y });
    if (this.picture.getAttribute("href") !== picture.url)
      this.picture.setAttribute("href", picture.url);
  }

  /** Ring each place `at`, and write its `value` beside it. */
  mark(places) {
    const ring = ({ at, value }) => {
      const [x, y] = onSheet(clamped(at));
      const tag = { transform: `translate(${at[0] < 1 ? 21 : -21} ${at[1] < 1 ? 21 : -21})` };
      return svg(
        "g",
        { class: "mark", transform: `translate(${x} ${y})` },
        svg("circle", { class: "ring", r: 19 }),
        svg("g", tag, svg("circle", { class: "tag", r: 12 }), svg("text", {}, value)),
      );
    };
    this.marks.replaceChildren(...places.map(ring));
  }

  /** Draw the eye to one of the marks. */
  pointAt(index) {
    [...this.marks.children].forEach((mark, i) => mark.classList.toggle("pointed", i === index));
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
    const ring = (at) =>
      svg("circle", { class: "pen", cx: onSheet(at)[0], cy: onSheet(at)[1], r: 7 });
    const band = point && from ? [path("band", through(onSheet(from), onSheet(point)))] : [];
    this.pen.replaceChildren(...band, ...[from, point].filter(Boolean).map(ring));
  }
}
