// The drawing of a position. It knows nothing of the game in progress, or of the service.

import { setAttributes, svg, through } from "../dom.js";
import { between, distance, distanceToSegment, incentre, nearest } from "../plane.js";
import { sign } from "./colouring.js";
import { Polygon, badge } from "./polygon.js";
import { key } from "./triangulation.js";

const FLIP_MILLISECONDS = 280;
const LAYERS = ["ground", "facets", "start", "advice", "preview", "target", "outline", "diagonals"];
const TOP_LAYERS = ["signs", "badges", "vertices", "beacons"];

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export class Board {
  #frame = 0;
  #advised = -1;

  constructor(root) {
    this.root = root;
    this.layers = {};
    for (const name of [...LAYERS, ...TOP_LAYERS]) {
      const hidden = name === "diagonals" ? null : "true";
      root.append((this.layers[name] = svg("g", { "aria-hidden": hidden })));
    }
    this.layers.advice.classList.add("advice");
  }

  /** Draw a position, turning the diagonal that flipped if it is one move from the last drawn. */
  show(position, colouring) {
    const before = this.position;
    if (before?.puzzle !== position.puzzle) this.#setUp(position.puzzle);
    this.position = position;
    this.root.classList.toggle("won", position.won);
    cancelAnimationFrame(this.#frame);
    position.board.diagonals.forEach((_, slot) => this.#drawDiagonal(slot));
    this.#drawFacets(colouring?.colour);
    this.#drawColouring(colouring);
    this.#drawBadges();
    if (stillness.matches || !before) return;
    if (position.previous === before) this.#turn(position.slot, before);
    else if (before.previous === position) this.#turn(before.slot, before);
  }

  /** The slot of the diagonal nearest to a point, or -1. */
  slotNear(point, reach) {
    const gap = (diagonal) => distanceToSegment(point, ...this.polygon.ends(diagonal));
    return nearest(this.position.board.diagonals, gap, reach);
  }

  /** Shade the quadrilateral of a slot, with the diagonal that its flip would create; -1 clears. */
  preview(slot) {
    this.diagonals.forEach((group, s) => group.classList.toggle("active", s === slot));
    this.layers.preview.replaceChildren(...this.#outcome(slot));
    this.root.dataset.cursor = slot < 0 ? "" : this.position.permits(slot) ? "flip" : "locked";
  }

  /** Point out a move, or only some vertices. */
  advise({ slot = -1, vertices = [] }) {
    this.#advised = slot;
    this.diagonals.forEach((group, s) => group.classList.toggle("advised", s === slot));
    this.layers.advice.replaceChildren(...this.#outcome(slot));
    const rings = this.polygon.ends(vertices);
    this.layers.beacons.replaceChildren(
      ...rings.map(([cx, cy]) => svg("circle", { class: "beacon", cx, cy, r: 15 })),
    );
  }

  /** Shake a red diagonal, and light the ones that would unlock it. */
  refuse(slot, keys) {
    for (const group of this.diagonals) group.classList.remove("refused", "key");
    this.root.getBoundingClientRect(); // lets the animations start again
    this.diagonals[slot].classList.add("refused");
    for (const other of keys) this.diagonals[other].classList.add("key");
  }

  #setUp({ n, start, target }) {
    this.polygon = new Polygon(n);
    const { all } = this.polygon;
    this.diagonals = start.map(() => {
      const strokes = ["halo", "stroke", "core"].map((part) => svg("path", { class: part }));
      return svg("g", { role: "button", tabindex: 0 }, ...strokes);
    });
    this.vertices = this.polygon.vertices();
    for (const group of this.vertices) group.append(svg("text", { class: "letter" }));
    this.layers.ground.replaceChildren(this.polygon.shape("ground", all));
    this.layers.outline.replaceChildren(this.polygon.shape("outline", all));
    this.layers.start.replaceChildren(...start.map((d) => this.polygon.shape("start", d)));
    this.layers.target.replaceChildren(...target.map((d) => this.polygon.shape("target", d)));
    this.layers.diagonals.replaceChildren(...this.diagonals);
    this.layers.vertices.replaceChildren(...this.vertices);
    this.root.setAttribute("aria-description", `The target is ${target.map(key).join(", ")}.`);
  }

  #drawDiagonal(slot) {
    const { board, colours, matched } = this.position;
    const [a, b] = board.diagonals[slot];
    const state = colours[slot] === "red" ? "red, locked" : colours[slot];
    setAttributes(this.diagonals[slot], {
      class: `diagonal ${colours[slot]}${slot === this.#advised ? " advised" : ""}`,
      "data-diagonal": key([a, b]),
      "aria-label": `Diagonal ${a} to ${b}, ${state}${matched[slot] ? ", in place" : ""}`,
    });
    this.#stretch(slot, ...this.polygon.ends([a, b]));
  }

  #stretch(slot, p, q) {
    for (const path of this.diagonals[slot].children) path.setAttribute("d", through(p, q));
  }

  #turn(slot, before) {
    const [p, q, r, s] = this.polygon.ends(before.board.quadrilateral(slot));
    const began = performance.now();
    const draw = () => {
      const time = Math.min(1, (performance.now() - began) / FLIP_MILLISECONDS);
      const share = time * time * (3 - 2 * time);
      this.#stretch(slot, between(p, q, share), between(r, s, share));
      this.badges[slot].setAttribute("opacity", time ** 4);
      if (time < 1) this.#frame = requestAnimationFrame(draw);
    };
    draw();
  }

  #drawFacets(colour) {
    const triangles = this.position.board.triangles();
    const facets = triangles.map((triangle, order) => {
      const facet = this.polygon.shape("facet", triangle);
      const [x, y] = incentre(...this.polygon.ends(triangle));
      facet.style.setProperty("--hue", Math.round(255 + (x + y / 2) / 3.6));
      facet.style.setProperty("--order", order);
      if (colour) facet.classList.add(sign(triangle, colour) > 0 ? "plus" : "minus");
      return facet;
    });
    const signs = (colour ? triangles : []).map((triangle) => {
      const [p, q, r] = this.polygon.ends(triangle);
      const centre = incentre(p, q, r);
      const arm = Math.max(4.5, Math.min(9, 0.55 * distanceToSegment(centre, p, q)));
      // In a thin triangle the centre lies under a vertex, so the sign slides along.
      const clear = [r, q, p].filter((corner) => distance(corner, centre) > 24);
      const [x, y] = between(centre, clear[0], clear.length < 3 ? 22 / distance(centre, clear[0]) : 0);
      const upright = sign(triangle, colour) > 0 ? through([x, y - arm], [x, y + arm]) : "";
      const d = through([x - arm, y], [x + arm, y]) + upright;
      return svg("path", { class: "sign", d, "stroke-width": 1 + arm / 3 });
    });
    this.layers.facets.replaceChildren(...facets);
    this.layers.signs.replaceChildren(...signs);
  }

  #drawColouring(colouring) {
    this.vertices.forEach((group, vertex) => {
      setAttributes(group, { "data-colour": colouring?.colour[vertex] ?? null });
      group.firstChild.setAttribute("r", colouring ? 11 : 6.5);
      group.lastChild.textContent = colouring ? "ABCD"[colouring.colour[vertex]] : "";
    });
    this.position.puzzle.target.forEach((diagonal, i) => {
      const clashes = Boolean(colouring?.clashes.includes(diagonal));
      this.layers.target.children[i].classList.toggle("clash", clashes);
    });
  }

  #drawBadges() {
    const { board, colours, matched, won } = this.position;
    this.badges = board.diagonals.map((diagonal, slot) => {
      const [p, q] = this.polygon.ends(diagonal);
      const kinds = [matched[slot] && "tick", colours[slot] === "red" && !won && "lock"];
      const isEar = [2, board.n - 2].includes(diagonal[1] - diagonal[0]);
      const marks = kinds.filter(Boolean).map((kind, i, all) => {
        // A thin ear has no room beside its vertex and its sign.
        const offset = isEar ? 0.34 * (i - 0.5) : (25 * (i - (all.length - 1) / 2)) / distance(p, q);
        return badge(kind, between(p, q, 0.5 + offset));
      });
      return svg("g", {}, ...marks);
    });
    this.layers.badges.replaceChildren(...this.badges);
  }

  #outcome(slot) {
    if (slot < 0) return [];
    const corners = this.position.board.quadrilateral(slot);
    if (!this.position.permits(slot)) return [this.polygon.shape("quadrilateral locked", corners)];
    const next = this.position.after(slot);
    const ghost = this.polygon.shape(`ghost ${next.colours[slot]}`, next.board.diagonals[slot]);
    return [this.polygon.shape("quadrilateral", corners), ghost];
  }
}
