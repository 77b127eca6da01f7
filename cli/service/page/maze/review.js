// After the win: which moves were wasted, each a click away from the position where it was made.

import { Enquiry } from "../api.js";
import { byId, html, onClicks } from "../dom.js";
import { plural, sentence } from "../words.js";
import { positionRequest } from "./coach.js";
import { name } from "./triangulation.js";

function caption({ move, remove, status, wasted }) {
  const flip = `Move ${move}, flipping ${name(remove)},`;
  if (status !== "optimal") return `${flip} could not be judged in time.`;
  return wasted ? `${flip} wasted ${plural(wasted, "flip")}.` : `${flip} was a best move.`;
}

function summary(rows) {
  const judged = rows.filter((row) => row.status === "optimal");
  const wasteful = judged.filter((row) => row.wasted);
  const total = wasteful.reduce((sum, row) => sum + row.wasted, 0);
  if (judged.length === rows.length && !total) return "Every move was a best move.";
  const open = rows.length - judged.length;
  return [
    `${plural(wasteful.length, "move")} wasted ${plural(total, "flip")}.`,
    open ? `${plural(open, "move")} could not be judged in time.` : "",
    "Choose a move to see it on the board.",
  ].join(" ");
}

export class Review {
  #enquiry = new Enquiry();
  #reviewed = null;

  constructor(replay, coach) {
    Object.assign(this, { replay, coach });
    onClicks({ "review-again": () => this.#ask() });
  }

  /** Review a won position, once; put the review away for any other. */
  follow(position) {
    byId("win").hidden = !position.won;
    if (position === this.#reviewed) return;
    this.#reviewed = position;
    this.#enquiry.withdraw();
    byId("review").replaceChildren();
    byId("review-again").hidden = true;
    byId("review-summary").textContent = "The board was at the target already.";
    if (position.won && position.previous) this.#ask();
  }

  async #ask() {
    const position = this.#reviewed;
    byId("review-again").hidden = true;
    byId("review-summary").textContent = "Reviewing your moves…";
    const reply = await this.#enquiry.ask("hint", { ...positionRequest(position), review: true });
    if (!reply) return;
    byId("review-summary").textContent = reply.error
      ? sentence(reply.error)
      : summary(reply.review);
    byId("review-again").hidden = !reply.error;
    if (reply.error) return;
    this.#list(reply.review, position.history());
    this.coach.solverIsBack();
  }

  #list(rows, line) {
    const captions = [...rows.map(caption), "Solved."];
    const items = rows.map((row, index) => {
      const cost = row.status !== "optimal" ? " ?" : row.wasted ? ` +${row.wasted}` : "";
      const kind = row.status === "optimal" && row.wasted ? "wasted" : null;
      const attributes = { class: kind, title: captions[index], "aria-label": captions[index] };
      const button = html("button", attributes, name(row.remove) + cost);
      button.addEventListener("click", () => {
        this.replay.open({ title: "Your game", line, captions, index });
      });
      return html("li", {}, button);
    });
    byId("review").replaceChildren(...items);
  }
}
