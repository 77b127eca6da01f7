// A triangulated polygon on the vertices 0..n-1. Each diagonal [a, b], a < b, sits in a numbered
// slot, and the diagonal that a flip creates takes over that slot.

export const pair = (a, b) => (a < b ? [a, b] : [b, a]);
export const key = ([a, b]) => `${a}-${b}`;
export const name = ([a, b]) => `${a}–${b}`;
export const sorted = (diagonals) => [...diagonals].sort(([a, b], [c, d]) => a - c || b - d);
export const includes = (diagonals, [a, b]) => diagonals.some(([c, d]) => a === c && b === d);
export const crosses = ([a, b], [c, d]) => (a < c && c < b && b < d) || (c < a && a < d && d < b);

export class Triangulation {
  constructor(n, diagonals) {
    this.n = n;
    this.diagonals = diagonals.map(([a, b]) => pair(a, b));
  }

  /** The slot of the diagonal between a and b, or -1. */
  slotOf([a, b]) {
    return this.diagonals.findIndex(([c, d]) => (a === c && b === d) || (a === d && b === c));
  }

  joined(a, b) {
    const gap = Math.abs(a - b);
    return gap === 1 || gap === this.n - 1 || this.slotOf([a, b]) >= 0;
  }

  /** The four corners around a diagonal in circular order, beginning at one of its ends. */
  quadrilateral(slot) {
    const [a, b] = this.diagonals[slot];
    const apexes = [...Array(this.n).keys()].filter((v) => this.joined(a, v) && this.joined(b, v));
    const between = (v) => a < v && v < b;
    return [a, apexes.find(between), b, apexes.find((v) => !between(v))];
  }

  opposite(slot) {
    const [, c, , d] = this.quadrilateral(slot);
    return pair(c, d);
  }

  /** The slots of those sides of a diagonal's quadrilateral that are diagonals too. */
  neighbours(slot) {
    const corners = this.quadrilateral(slot);
    return corners.map((v, i) => this.slotOf([v, corners[(i + 1) % 4]])).filter((s) => s >= 0);
  }

  flipped(slot) {
    const created = this.opposite(slot);
    return new Triangulation(this.n, this.diagonals.map((d, s) => (s === slot ? created : d)));
  }

  /** Sorted triples. Each triangle after the first shares its side [a, c] with an earlier one. */
  triangles(a = 0, c = this.n - 1) {
    if (c - a < 2) return [];
    let b = a + 1;
    while (!this.joined(a, b) || !this.joined(b, c)) b += 1;
    return [[a, b, c], ...this.triangles(a, b), ...this.triangles(b, c)];
  }
}
