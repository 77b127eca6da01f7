// Stepping through an answer's triangles, with each shaded on the sheet.

import { byId, onClicks } from "../dom.js";
import { grouped } from "../words.js";
import { toSheet } from "./frame.js";
import { outline } from "./scene.js";

const MOST_TERMS = 24;

export class Steps {
  constructor(sheet) {
    this.sheet = sheet;
    this.slider = byId("step-position");
    const step = (by) => () => this.#goTo(this.slider.valueAsNumber + by);
    onClicks({ "step-back": step(-1), "step-next": step(1) });
    this.slider.addEventListener("input", step(0));
  }

  /** Offer the triangles of a reply, or none. */
  follow(reply, frame) {
    Object.assign(this, { reply, frame });
    this.#goTo(0);
  }

  /** Shade the triangle of this number, counting from 1; 0 shows the plain figure. */
  #goTo(wanted) {
    const { reply, frame } = this;
    const triangles = reply?.triangles ?? [];
    const number = (wanted + triangles.length + 1) % (triangles.length + 1);
    const triangle = triangles[number - 1];
    this.slider.max = triangles.length;
    this.slider.value = number;
    for (const id of ["step-back", "step-position", "step-next"])
      byId(id).disabled = !triangles.length;
    const inside = this.sheet.highlight(
      triangle && outline(triangle, reply.drawing).map((at) => toSheet(frame, at)),
    );
    if (!triangle) {
      byId("step-title").textContent = "The triangles";
      byId("step-detail").textContent = "Step through them, smallest first.";
      return;
    }
    const terms =
      inside.length > 1 && inside.length <= MOST_TERMS ? `${inside.join(" + ")} = ` : "";
    const corners = reply.tolerance === null ? `Corners ${triangle.corners.join(", ")}. ` : "";
    byId("step-title").textContent = `Triangle ${grouped(number)} of ${grouped(reply.count)}`;
    byId("step-detail").textContent = `${corners}Inside: ${terms}${grouped(triangle.value)}`;
  }
}
