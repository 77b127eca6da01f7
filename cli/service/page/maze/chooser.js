// New puzzles. One of any grade is made here; the service searches for one of a given grade.

import { Enquiry } from "../api.js";
import { byId, html, onClicks } from "../dom.js";
import { sentence } from "../words.js";
import { Game } from "./game.js";
import { randomGame, randomSeed } from "./progress.js";
import { checkedPuzzle } from "./puzzle.js";
import { LARGEST, SMALLEST } from "./recipe.js";

export class Chooser {
  #enquiry = new Enquiry();

  constructor(tab) {
    this.tab = tab;
    for (let n = SMALLEST; n <= LARGEST; n += 1) {
      byId("size").append(html("option", { value: n }, `${n} vertices`));
    }
    onClicks({ new: () => this.#choose(), "next-puzzle": () => this.#choose() });
  }

  /** Offer the size of a game that has begun, and give up any search. */
  follow({ n }) {
    this.#enquiry.withdraw();
    byId("new").setAttribute("aria-busy", false);
    byId("size").value = Math.max(SMALLEST, Math.min(LARGEST, n));
  }

  async #choose() {
    const [n, grade] = [Number(byId("size").value), byId("grade").value];
    if (!grade) {
      this.tab.play(randomGame(n));
      return;
    }
    const wanted = `${grade} puzzle of ${n} vertices`;
    byId("new").setAttribute("aria-busy", true);
    this.tab.say(`Looking for ${grade === "easy" ? "an" : "a"} ${wanted}…`);
    byId("message").scrollIntoView({ block: "nearest" });
    const reply = await this.#enquiry.ask("generate", { n, grade, seed: randomSeed() });
    if (!reply) return;
    byId("new").setAttribute("aria-busy", false);
    if (reply.error) {
      this.tab.say(`No new puzzle. ${sentence(reply.error)}`, "trouble");
      return;
    }
    this.tab.play(new Game(checkedPuzzle(reply)));
    this.tab.say(`This puzzle is ${reply.grade}. Click a diagonal to flip it.`);
  }
}
