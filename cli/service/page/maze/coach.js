// Help from the solver: par, nudges, hints and whole solutions. Nothing here holds up play.

import { Enquiry } from "../api.js";
import { byId } from "../dom.js";
import { plural, sentence } from "../words.js";
import { LOST, distanceToWin } from "./commentary.js";
import { name } from "./triangulation.js";

const KINDS = ["nudge", "hint", "solution"];
const UNDECIDED = "the solver found no win in time, and no proof that there is none";

const showPar = (text, title) => Object.assign(byId("par"), { textContent: text, title });

const describe = ({ remove, explanation }) =>
  `Flip ${name(remove)}. ${explanation.replace(/(\d)-(\d)/g, "$1–$2")}`;

const asked = ({ n, start, target, position }) => ({ n, start, target, position });

/** A position as the service takes it. */
export const positionRequest = (position) => ({
  puzzle: asked(position.puzzle),
  moves: position.moves(),
});

export class Coach {
  #parEnquiry = new Enquiry();
  #helpEnquiry = new Enquiry();
  #parFailed = false;
  par = null; // the proved optimum, once it is known
  lost = false; // proved not to be winnable. Every flip can be flipped back, so no move changes this

  constructor(tab) {
    this.tab = tab;
  }

  async findPar() {
    this.par = null;
    this.lost = this.#parFailed = false;
    showPar("…", "Working out the shortest solution");
    const reply = await this.#parEnquiry.ask("solve", { puzzle: asked(this.tab.game.puzzle) });
    if (!reply) return;
    this.#parFailed = Boolean(reply.error) || reply.status === "unknown";
    if (this.#parFailed) showPar("?", sentence(reply.error ?? UNDECIDED));
    else if (reply.status === "impossible") this.#showLost();
    else if (reply.status === "optimal") showPar((this.par = reply.length), "Proved shortest");
    else
      showPar(`${reply.lower_bound}–${reply.length}`, "Not proved in time: par lies in this range");
    this.tab.showScore();
  }

  /** The solver has answered something, so it is worth asking again for a par that failed. */
  solverIsBack() {
    if (this.#parFailed) this.findPar();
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
    const captions = reply.flips.map(
      (flip, i, all) => `${i + 1} of ${all.length}. ${describe(flip)}`,
    );
    captions.push(`Solved in ${length}, ${proved ? "proved" : "not proved"} shortest.`);
    const title = line[0].previous ? `${length} from here` : `A win in ${length}`;
    this.tab.replay.open({ title, line, captions, playing: true });
  }

  async #ask(kind, position, options) {
    if (position.won) return null;
    this.tab.replay.close();
    this.#showBusy(kind);
    this.tab.say("Thinking… You can play on.");
    const request = { ...positionRequest(position), ...options };
    const reply = await this.#helpEnquiry.ask("hint", request);
    if (!reply) return null;
    this.#showBusy(null);
    if (reply.error || reply.status === "unknown") {
      this.tab.say(sentence(reply.error ?? UNDECIDED), "trouble");
    } else if (reply.status === "impossible") {
      this.#showLost();
    } else {
      this.solverIsBack();
      return reply;
    }
    return null;
  }

  #showLost() {
    this.#parEnquiry.withdraw();
    this.lost = true;
    showPar("None", "Proved impossible");
    this.tab.say(LOST, "trouble");
    this.tab.showScore();
  }

  #showBusy(busy) {
    for (const kind of KINDS) byId(kind).setAttribute("aria-busy", kind === busy);
  }
}
