// Drawing lines, typing numbers and erasing, by mouse, finger or keyboard.

import { byId } from "../dom.js";
import { onSingleClick } from "../gestures.js";
import { distance } from "../plane.js";
import { COLUMNS, ROWS, toSheet } from "./frame.js";
import { isNumber, notANumber } from "./numbers.js";
import { clamped } from "./sheet.js";
import { snap } from "./snap.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const FINE_STEP = 0.25;
const REACH = 0.4;
const FINGER_PIXELS = 14;

export class Pen {
  #tool = "line";
  #at = [COLUMNS / 2, ROWS / 2];
  #reach = REACH;
  #from = null; // the exact start of a line that is being drawn
  #pressed = null; // where the pointer went down
  #entryAt = null; // where the number being typed will stand
  enabled = true;

  /** `edit(action)` runs an action that may change the sketch. */
  constructor(sheet, sketch, edit) {
    Object.assign(this, { sheet, sketch, edit, entry: byId("number-entry") });
    const { root } = sheet;
    const listen = (type, action) =>
      root.addEventListener(type, (event) => this.enabled && action(event));

    listen("pointermove", (event) => this.#follow(event));
    listen("pointerleave", () => sheet.showPen(null, this.#onSheet(this.#from)));
    listen("pointerdown", (event) => {
      this.#follow(event);
      this.#pressed = event.button ? null : this.#at;
      if (this.#tool === "line" && this.#pressed) root.setPointerCapture(event.pointerId);
    });
    listen("pointerup", (event) => {
      this.#follow(event);
      if (this.#tool === "line" && this.#pressed) this.#use();
      this.#pressed = null;
    });
    onSingleClick(root, () => this.enabled && this.#tool !== "line" && this.#use());
    listen("keydown", (event) => this.#press(event) && event.preventDefault());

    this.entry.addEventListener("blur", () => this.#keepEntry());
    this.entry.addEventListener("input", () => this.#refuseEntry(""));
    this.entry.addEventListener("keydown", ({ key }) => {
      if (key === "Escape") this.#closeEntry();
      else if (key !== "Enter" || !this.#keepEntry()) return;
      root.focus({ preventScroll: true });
    });
  }

  choose(tool) {
    this.#tool = tool;
    this.lift();
    for (const button of document.querySelectorAll("[data-tool]")) {
      button.setAttribute("aria-pressed", button.dataset.tool === tool);
    }
  }

  /** Give up a line or a number that has been begun. */
  lift() {
    this.#from = null;
    this.#closeEntry();
    this.sheet.showPen(null, null);
  }

  get #isDragged() {
    return this.#pressed !== null && distance(this.#pressed, this.#at) > this.#reach;
  }

  #onSheet(exact) {
    return exact && toSheet(this.sketch.figure.frame, exact);
  }

  #snap(point) {
    return snap(this.sketch.figure, point, this.#from, this.#reach);
  }

  #follow(event) {
    const isFinger = event.pointerType === "touch";
    this.#reach = isFinger ? Math.max(REACH, FINGER_PIXELS / this.sheet.pixelsPerUnit) : REACH;
    this.#at = this.sheet.pointOf(event);
    if (event.type === "pointermove" && !event.buttons) this.#pressed = null;
    if (this.#tool === "line" && event.type !== "pointerdown" && this.#isDragged)
      this.#from ??= this.#snap(this.#pressed);
    this.#show();
  }

  #show() {
    const shown = this.#tool === "line" ? this.#onSheet(this.#snap(this.#at)) : this.#at;
    this.sheet.showPen(shown, this.#onSheet(this.#from));
  }

  #use() {
    if (this.#tool === "number") {
      this.#openEntry(this.sketch.numberNear(this.#at, this.#reach)?.value ?? "");
      this.entry.select();
    } else if (this.#tool === "erase") {
      this.#erase();
    } else {
      const [from, to] = [this.#from, this.#snap(this.#at)];
      const complete = from && distance(this.#onSheet(from), this.#onSheet(to)) > this.#reach / 2;
      if (complete) this.edit(() => this.sketch.addLine(from, to));
      this.#from = complete ? null : to;
      this.#show();
    }
  }

  #erase() {
    this.edit(() => this.sketch.erase(this.#at, this.#reach));
  }

  /** Act on a key, and tell whether it was ours. */
  #press({ key, shiftKey, ctrlKey, metaKey, altKey }) {
    if (ctrlKey || metaKey || altKey) return false;
    if (Object.hasOwn(ARROWS, key)) {
      const step = shiftKey ? FINE_STEP : 1;
      this.#at = clamped(this.#at.map((x, i) => (Math.round(x / step) + ARROWS[key][i]) * step));
      this.#show();
    } else if (key === "Enter" || key === " ") this.#use();
    else if (key === "Escape") this.lift();
    else if (key === "Delete" || key === "Backspace") this.#erase();
    else if (/^[-0-9]$/.test(key)) this.#openEntry(key);
    else return false;
    return true;
  }

  #openEntry(text) {
    this.#entryAt = this.#at;
    this.#refuseEntry("");
    this.sheet.placeOver(byId("number-box"), this.#at);
    byId("number-box").hidden = false;
    Object.assign(this.entry, { value: text }).focus();
  }

  /** Put the typed number on the sheet. Anything else stays in its box, and false is given. */
  #keepEntry() {
    const [at, text] = [this.#entryAt, this.entry.value.trim()];
    if (!at) return true;
    if (text && !isNumber(text)) {
      this.#refuseEntry(`${notANumber(text)}.`);
      return false;
    }
    this.#closeEntry();
    this.edit(() => this.sketch.setNumber(at, text, this.#reach));
    return true;
  }

  #refuseEntry(words) {
    this.entry.setAttribute("aria-invalid", Boolean(words));
    Object.assign(byId("number-fault"), { textContent: words, hidden: !words });
  }

  #closeEntry() {
    this.#entryAt = null;
    byId("number-box").hidden = true;
  }
}
