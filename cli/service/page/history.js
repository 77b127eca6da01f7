// A value with undo and redo. Each change replaces the value, and never alters it.

export class History {
  #past = [];
  #future = [];

  constructor(now) {
    this.now = now;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  change(value) {
    this.#past.push(this.now);
    this.#future = [];
    this.now = value;
  }

  undo() {
    if (!this.canUndo) return;
    this.#future.push(this.now);
    this.now = this.#past.pop();
  }

  redo() {
    if (!this.canRedo) return;
    this.#past.push(this.now);
    this.now = this.#future.pop();
  }
}
