// The signs and four colours behind a position.
//
// Colour the vertices so that the ends of each side and diagonal differ. A green diagonal's
// quadrilateral must show four colours, which gives its triangles equal signs; a red one's shows
// three, which gives them opposite signs. The triangles form a tree, so these demands never
// conflict, and each white diagonal leaves a free choice: w white ones allow 2^w colourings.
//
// A flip keeps every colouring that gives its quadrilateral four colours. Only when a white
// diagonal comes back do new colourings become possible. A colouring that uses four colours and
// is proper on the target too leads to a win. Where there is none, a white diagonal must return.

export const MOST_COLOURED = 18; // vertices: each one more doubles the colourings to try

/** All colourings that agree with a position's red and green, one for each renaming. */
export function* colourings({ board, colours }) {
  const triangles = board.triangles();
  const steps = triangles.slice(1).map(([a, b, c]) => {
    const slot = board.slotOf([a, c]);
    return { a, b, c, across: board.quadrilateral(slot)[3], state: colours[slot] };
  });
  const colour = new Array(board.n);
  triangles[0].forEach((vertex, i) => (colour[vertex] = i));

  function* extend(i) {
    if (i === steps.length) {
      yield [...colour];
      return;
    }
    const { a, b, c, across, state } = steps[i];
    if (state !== "red") {
      colour[b] = colour[a] ^ colour[c] ^ colour[across]; // the fourth colour
      yield* extend(i + 1);
    }
    if (state !== "green") {
      colour[b] = colour[across];
      yield* extend(i + 1);
    }
  }
  yield* extend(0);
}

/** +1 or -1: the parity of a sorted triangle's colours followed by the one that it lacks. */
export function sign(triangle, colour) {
  const [p, q, r] = triangle.map((vertex) => colour[vertex]);
  const s = p ^ q ^ r;
  return Math.sign((q - p) * (r - p) * (s - p) * (r - q) * (s - q) * (s - r));
}

const orders = (items) =>
  items.length
    ? items.flatMap((first) => orders(items.filter((i) => i !== first)).map((o) => [first, ...o]))
    : [[]];
const RENAMINGS = orders([0, 1, 2, 3]);

/**
 * The colouring to show: of those with four colours, one with the fewest `clashes` (diagonals of
 * the target whose ends are alike), and of those the nearest to the one `shown` before.
 */
export function bestColouring(position, shown = null) {
  const clashesOf = (colour) => position.puzzle.target.filter(([a, b]) => colour[a] === colour[b]);
  const fitting = [...colourings(position)];
  const all = fitting.filter((colour) => colour.includes(3));
  if (!all.length) return { colour: fitting[0], clashes: [], possible: 0, winning: 0 };
  const counts = all.map((colour) => clashesOf(colour).length);
  const fewest = counts.reduce((least, count) => Math.min(least, count));
  const best = all.filter((_, i) => counts[i] === fewest);

  let colour = best[0];
  let agreement = -1;
  for (const candidate of shown ? best : []) {
    for (const renaming of RENAMINGS) {
      const renamed = candidate.map((c) => renaming[c]);
      const agreeing = renamed.filter((c, vertex) => c === shown[vertex]).length;
      if (agreeing > agreement) [colour, agreement] = [renamed, agreeing];
    }
  }
  const winning = fewest ? 0 : best.length;
  return { colour, clashes: clashesOf(colour), possible: all.length, winning };
}
