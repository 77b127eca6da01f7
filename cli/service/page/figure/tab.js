// The Triangle Game's tab: every change to the figure is solved, and the answer can be stepped through.

import { Enquiry } from "../api.js";
import { byId, html, say } from "../dom.js";
import { grouped, plural, sentence } from "../words.js";
import { Pen } from "./pen.js";
import { filePicture, fitToSheet, outline, sketchPicture } from "./picture.js";
import { Sheet } from "./sheet.js";
import { Sketch } from "./sketch.js";

const MOST_STEPS = 2000;
const MOST_TERMS = 24;
const MAX_FILE_MEBIBYTES = 5; // in Base64, this still fits the service's limit on a request

function inBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onerror: reject });
    reader.onload = () => resolve(reader.result.split(";base64,")[1] ?? "");
    reader.readAsDataURL(file);
  });
}

export class FigureTab {
  #enquiry = new Enquiry();
  #sketch = new Sketch();
  #file = null; // the file that is shown in place of the sketch
  #answer = null; // the reply, and the map from its coordinates to the sheet
  #seen = false;

  /** `open()` brings this tab to the front, as a file dropped anywhere on the page does. */
  constructor(open) {
    this.sheet = new Sheet(byId("sheet"));
    this.pen = new Pen(this.sheet, this.#sketch, (action) => this.#edit(action));
    this.slider = byId("step-position");

    const onClick = (id, action) => byId(id).addEventListener("click", action);
    onClick("figure-undo", () => this.#edit(() => this.#file || this.#sketch.undo()));
    onClick("figure-clear", () => this.#edit(() => this.#sketch.clear()));
    onClick("figure-example", () => this.#edit(() => this.#sketch.showExample()));
    onClick("step-back", () => this.#step(this.slider.valueAsNumber - 1));
    onClick("step-next", () => this.#step(this.slider.valueAsNumber + 1));
    this.slider.addEventListener("input", () => this.#step(this.slider.valueAsNumber));
    for (const button of document.querySelectorAll("[data-tool]")) {
      button.addEventListener("click", () => {
        if (this.#file) this.#showSketch();
        this.pen.choose(button.dataset.tool);
      });
    }

    byId("file").addEventListener("change", ({ target }) => {
      if (target.files.length) this.#showFile(target.files[0]);
      target.value = ""; // so that the same file can be chosen again once it is mended
    });
    for (const type of ["dragover", "dragleave", "drop"]) {
      document.addEventListener(type, (event) => {
        if (!event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        byId("figure").classList.toggle("dragging", type === "dragover");
        if (type !== "drop") return;
        open();
        this.#showFile(event.dataTransfer.files[0]);
      });
    }
  }

  opened() {
    if (!this.#seen) this.#showSketch();
    this.#seen = true;
  }

  #say(words, tone) {
    say(byId("figure-message"), words, tone);
  }

  #edit(action) {
    const before = this.#sketch.figure;
    action();
    this.pen.lift();
    if (this.#file || this.#sketch.figure !== before) this.#showSketch();
  }

  async #showSketch() {
    const { figure } = this.#sketch;
    this.#begin(null, sketchPicture(figure));
    if (!figure.segments.length) {
      this.#say("Drag from dot to dot to draw a line, or drop in a file.");
      return;
    }
    const reply = await this.#solve({ figure }, "");
    if (reply) this.#showAnswer(reply, (point) => point, "");
  }

  async #showFile(file) {
    const source = `${file.name}: `;
    this.#begin(file, {});
    if (file.size > MAX_FILE_MEBIBYTES * 2 ** 20) {
      const limit = `the page takes files of up to ${MAX_FILE_MEBIBYTES} MiB`;
      this.#say(`${source}${limit}. Use flipwise triangles for this one.`, "trouble");
      return;
    }
    const figure = await inBase64(file).catch(() => null);
    if (file !== this.#file) return;
    if (figure === null) {
      this.#say(`${source}this cannot be read as a file.`, "trouble");
      return;
    }
    const reply = await this.#solve({ figure, base64: true }, source);
    if (!reply) return;
    const place = fitToSheet(reply.drawing);
    this.sheet.draw(filePicture(reply.drawing, place, reply.tolerance === null));
    this.#showAnswer(reply, place, source);
  }

  /** Show a new figure, with nothing left of the last one's answer. */
  #begin(file, picture) {
    this.#enquiry.withdraw();
    this.#file = file;
    this.#answer = null;
    this.pen.enabled = !file;
    this.sheet.draw(picture);
    byId("figure-undo").disabled = !file && !this.#sketch.canUndo;
    byId("count").textContent = byId("total").textContent = "–";
    byId("warnings").hidden = true;
    this.#step(0);
  }

  async #solve(request, source) {
    this.#say("Counting…");
    const options = { drawing: true, max_listed: MOST_STEPS };
    const reply = await this.#enquiry.ask("triangles", { ...request, ...options });
    if (reply?.error) this.#say(source + sentence(reply.error), "trouble");
    return reply?.error ? null : reply;
  }

  #showAnswer(reply, place, source) {
    const { count, sum, triangles, drawing } = reply;
    const notes = [...reply.warnings];
    if (drawing.schematic) notes.push("the drawing is schematic: some straight lines appear bent");
    if (triangles.length < count) notes.push(`you can step through ${grouped(triangles.length)} of them`);
    this.#answer = { reply, place };
    byId("count").textContent = grouped(count);
    byId("total").textContent = grouped(sum);
    byId("warnings").replaceChildren(...notes.map((note) => html("li", {}, sentence(note))));
    byId("warnings").hidden = !notes.length;
    this.#say(`${source}${plural(count, "triangle")}, with a total of ${grouped(sum)}.`);
    this.#step(0);
  }

  /** Shade the triangle of this number, counting from 1; 0 shows the plain figure. */
  #step(wanted) {
    const { reply, place } = this.#answer ?? {};
    const triangles = reply?.triangles ?? [];
    const number = (wanted + triangles.length + 1) % (triangles.length + 1);
    const triangle = triangles[number - 1];
    this.slider.max = triangles.length;
    this.slider.value = number;
    for (const id of ["step-back", "step-position", "step-next"]) byId(id).disabled = !triangles.length;
    const inside = this.sheet.highlight(triangle && outline(triangle, reply.drawing).map(place));
    if (!triangle) {
      byId("step-title").textContent = "The triangles";
      byId("step-detail").textContent = "Step through them, smallest first.";
      return;
    }
    const terms = inside.length > 1 && inside.length <= MOST_TERMS ? `${inside.join(" + ")} = ` : "";
    const corners = reply.tolerance === null ? `Corners ${triangle.corners.join(", ")}. ` : "";
    byId("step-title").textContent = `Triangle ${grouped(number)} of ${grouped(reply.count)}`;
    byId("step-detail").textContent = `${corners}Inside: ${terms}${grouped(triangle.value)}`;
  }
}
