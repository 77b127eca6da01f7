// Where a polygon's vertices lie on the page: 0 at the top, and the rest clockwise.

import { svg, through } from "../dom.js";

const RADIUS = 262;
const LABEL_OFFSET = 0.105;

export class Polygon {
  constructor(n) {
    this.all = [...Array(n).keys()];
    const angles = this.all.map((v) => (2 * Math.PI * v) / n);
    this.points = angles.map((angle) => [RADIUS * Math.sin(angle), -RADIUS * Math.cos(angle)]);
  }

  ends(vertices) {
    return vertices.map((vertex) => this.points[vertex]);
  }

  /** A line through two vertices, or a closed shape through more. */
  shape(kind, vertices) {
    const d = through(...this.ends(vertices)) + (vertices.length > 2 ? "Z" : "");
    return svg("path", { class: kind, d });
  }

  /** A group for each vertex, with its dot and its number. */
  vertices() {
    return this.points.map(([x, y], v) =>
      svg(
        "g",
        { class: "vertex", transform: `translate(${x} ${y})` },
        svg("circle", { r: 6.5 }),
        svg("text", { class: "number", x: x * LABEL_OFFSET, y: y * LABEL_OFFSET }, String(v)),
      ),
    );
  }
}

export const badge = (kind, [x, y]) =>
  svg(
    "g",
    { class: `badge ${kind}`, transform: `translate(${x} ${y})` },
    svg("circle", { r: 12 }),
    svg("use", { href: `#i-${kind}`, x: -8, y: -8.5, width: 16, height: 16 }),
  );
