// Drawing lines, typing numbers and erasing, by mouse, finger or keyboard.

import { byId } from "../dom.js";
import { approximate } from "./exact.js";
import { clamped } from "./sheet.js";
import { COLUMNS, ROWS } from "./sketch.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const FINE_STEP = 0.25;

export class Pen {
  #tool = "line";
  #at = [COLUMNS / 2, ROWS / 2];
  #from = null; // the exact start of a line that is being drawn
  #entryAt = null; // where the number being typed will stand
  enabled = true;

  /** `edit(action)` runs an action that may change the sketch. */
  constructor(sheet, sketch, edit) {
    Object.assign(this, { sheet, sketch, edit, entry: byId("number-entry") });
    const listen = (type, action) =>
      sheet.root.addEventListener(type, (event) => this.enabled && action(event));

    listen("pointermove", (event) => this.#moveTo(sheet.pointOf(event)));
    listen("pointerleave", () => sheet.showPen(null, this.#from && approximate(this.#from)));
    listen("pointerdown", (event) => {
      if (this.#tool !== "line" || event.button) return;
      sheet.root.setPointerCapture(event.pointerId);
      this.#from ??= sketch.snap(sheet.pointOf(event));
      this.#moveTo(sheet.pointOf(event));
    });
    listen("pointerup", (event) => {
      if (!this.#from || event.button) return;
      this.#moveTo(sheet.pointOf(event));
      this.#use();
    });
    listen("click", (event) => {
      if (this.#tool === "line") return;
      this.#moveTo(sheet.pointOf(event));
      this.#use();
    });
    listen("keydown", (event) => this.#press(event) && event.preventDefault());

    this.entry.addEventListener("blur", () => this.#closeEntry(true));
    this.entry.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== "Escape") return;
      this.#closeEntry(event.key === "Enter");
      sheet.root.focus({ preventScroll: true });
    });
  }

  choose(tool) {
    this.#tool = tool;
    this.lift();
    for (const button of document.querySelectorAll("[data-tool]")) {
      button.setAttribute("aria-pressed", button.dataset.tool === tool);
    }
  }

  /** Give up a line that has been begun. */
  lift() {
    this.#from = null;
    this.sheet.showPen(null, null);
  }

  #moveTo(point) {
    this.#at = point;
    const shown = this.#tool === "line" ? approximate(this.sketch.snap(point)) : point;
    this.sheet.showPen(shown, this.#from && approximate(this.#from));
  }

  #use() {
    if (this.#tool === "number") {
      this.#openEntry(this.sketch.numberNear(this.#at)?.value ?? "");
      this.entry.select();
    } else if (this.#tool === "erase") {
      this.edit(() => this.sketch.erase(this.#at));
    } else {
      const [from, to] = [this.#from, this.sketch.snap(this.#at)];
      const complete = from && String(from) !== String(to);
      if (complete) this.edit(() => this.sketch.addLine(from, to));
      this.#from = complete ? null : to;
      this.#moveTo(this.#at);
    }
  }

  /** Act on a key, and tell whether it was ours. */
  #press({ key, shiftKey, ctrlKey, metaKey, altKey }) {
    if (ctrlKey || metaKey || altKey) return false;
    if (Object.hasOwn(ARROWS, key)) {
      const step = shiftKey ? FINE_STEP : 1;
      const moved = this.#at.map((x, i) => (Math.round(x / step) + ARROWS[key][i]) * step);
      this.#moveTo(clamped(moved));
    } else if (key === "Enter" || key === " ") this.#use();
    else if (key === "Escape") this.lift();
    else if (key === "Delete" || key === "Backspace") this.edit(() => this.sketch.erase(this.#at));
    else if (/^[-0-9]$/.test(key)) this.#openEntry(key);
    else return false;
    return true;
  }

  #openEntry(text) {
    this.#entryAt = this.#at;
    this.sheet.placeOver(this.entry, this.#at);
    Object.assign(this.entry, { hidden: false, value: text }).focus();
  }

  #closeEntry(keep) {
    const at = this.#entryAt;
    if (!at) return;
    this.#entryAt = null;
    this.entry.hidden = true;
    if (keep) this.edit(() => this.sketch.setNumber(at, this.entry.value.trim()));
  }
}
