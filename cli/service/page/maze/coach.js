// Help from the solver: par, nudges, hints and whole solutions. Nothing here holds up play.

import { Enquiry } from "../api.js";
import { byId } from "../dom.js";
import { plural, sentence } from "../words.js";
import { distanceToWin } from "./commentary.js";
import { name } from "./triangulation.js";

const KINDS = ["nudge", "hint", "solution"];

const describe = ({ remove, explanation }) =>
  `Flip ${name(remove)}. ${explanation.replace(/(\d)-(\d)/g, "$1–$2")}`;

/** The position as the service takes it. */
export function positionRequest(game, position = game.position) {
  return { puzzle: game.link, moves: position.history().slice(1).map((step) => step.removed) };
}

export class Coach {
  #parEnquiry = new Enquiry();
  #helpEnquiry = new Enquiry();
  par = null; // the proved optimum, once it is known

  constructor(tab) {
    this.tab = tab;
  }

  async findPar() {
    const show = (text, title) => Object.assign(byId("par"), { textContent: text, title });
    this.par = null;
    this.parFailed = false;
    show("…", "Working out the shortest solution");
    const reply = await this.#parEnquiry.ask("solve", { puzzle: this.tab.game.link });
    if (!reply) return;
    this.parFailed = Boolean(reply.error);
    if (reply.error) show("?", sentence(reply.error));
    else if (reply.status === "optimal") show((this.par = reply.length), "Proved shortest");
    else show(`${reply.lower_bound}–${reply.length}`, "Not proved in time: par lies in this range");
    this.tab.showScore();
  }

  /** Forget any pending question, because its position has gone. */
  dismiss() {
    this.#helpEnquiry.withdraw();
    this.#showBusy(null);
  }

  async nudge() {
    const reply = await this.#ask("nudge", this.tab.game.position, { nudge: true });
    if (!reply) return;
    this.tab.board.advise({ vertices: reply.nudge.vertices });
    this.tab.say(`${reply.nudge.text} ${distanceToWin(reply)}`, "help");
  }

  /** Gives the slot to flip, or nothing if there is no answer. */
  async hint() {
    const { position } = this.tab.game;
    const reply = await this.#ask("hint", position, {});
    if (!reply) return undefined;
    const [flip] = reply.flips;
    const slot = position.board.slotOf(flip.remove);
    this.tab.board.advise({ slot });
    this.tab.say(`${describe(flip)} ${distanceToWin(reply)}`, "help");
    return slot;
  }

  /** Animate a solution from the present position, or from the start once the game is won. */
  async solution() {
    const { position } = this.tab.game;
    const line = [position.won ? position.history()[0] : position];
    const reply = await this.#ask("solution", line[0], { all: true });
    if (!reply) return;
    for (const { remove } of reply.flips) {
      line.push(line.at(-1).after(line.at(-1).board.slotOf(remove)));
    }
    const proved = reply.status === "optimal";
    const length = plural(reply.flips.length, "flip");
    const captions = reply.flips.map((flip, i, all) => `${i + 1} of ${all.length}. ${describe(flip)}`);
    captions.push(`Solved in ${length}, ${proved ? "proved" : "not proved"} shortest.`);
    const title = line[0].previous ? `${length} from here` : `A win in ${length}`;
    this.tab.replay.open({ title, line, captions, playing: true });
  }

  async #ask(kind, position, options) {
    if (position.won) return null;
    this.tab.replay.close();
    this.#showBusy(kind);
    this.tab.say("Thinking… You can play on.");
    const request = { ...positionRequest(this.tab.game, position), ...options };
    const reply = await this.#helpEnquiry.ask("hint", request);
    if (!reply) return null;
    this.#showBusy(null);
    if (reply.error) this.tab.say(sentence(reply.error), "trouble");
    else if (this.parFailed) this.findPar();
    return reply.error ? null : reply;
  }

  #showBusy(busy) {
    for (const kind of KINDS) byId(kind).setAttribute("aria-busy", kind === busy);
  }
}

