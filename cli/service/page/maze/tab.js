// The maze tab: it joins the game, the board, the buttons and the coach.

import { byId, html, say } from "../dom.js";
import { grouped, plural } from "../words.js";
import { Board } from "./board.js";
import { Coach, positionRequest } from "./coach.js";
import { bestColouring } from "./colouring.js";
import { aboutColouring, lastMove, verdict, whyRed } from "./commentary.js";
import { MAX_MOVES } from "./game.js";
import { BoardInput } from "./input.js";
import { gameFor, randomGame, remember } from "./progress.js";
import { LARGEST, SMALLEST } from "./recipe.js";
import { Replay } from "./replay.js";
import { Review } from "./review.js";

const SHORTCUTS = { u: "undo", y: "redo", r: "reset", n: "nudge", s: "solution", c: "colours" };

export class MazeTab {
  #colour = null; // the colouring shown last, which the next one stays close to

  constructor() {
    const live = () => !this.replay.line && !this.game.position.won;
    this.board = new Board(byId("board"));
    this.input = new BoardInput(this.board, (slot) => this.#choose(slot), live);
    this.replay = new Replay(() => this.#show());
    this.review = new Review(this.replay);
    this.coach = new Coach(this);

    for (let n = SMALLEST; n <= LARGEST; n += 1) {
      byId("size").append(html("option", { value: n }, `${n} vertices`));
    }
    const actions = {
      undo: () => this.#change(() => this.game.undo()),
      redo: () => this.#change(() => this.game.redo()),
      reset: () => this.#change(() => this.game.reset()),
      nudge: () => this.coach.nudge(),
      hint: () => this.coach.hint(),
      solution: () => this.coach.solution(),
      colours: () => this.#draw(),
      new: () => this.#beginAnother(),
      "next-puzzle": () => this.#beginAnother(),
    };
    for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", action);
    document.addEventListener("keydown", (event) => {
      if (!byId("maze").hidden && this.#press(event)) event.preventDefault();
    });
    addEventListener("popstate", () => {
      if (this.game && location.search !== this.game.link) this.#followAddress();
    });
  }

  opened() {
    if (!this.game) this.#followAddress();
  }

  say(words, tone) {
    say(byId("message"), words, tone);
  }

  showScore() {
    const { position } = this.game;
    const placed = this.#shown.matched.filter(Boolean).length;
    byId("moves").textContent = grouped(this.#shown.count);
    byId("placed").textContent = `${placed}/${position.matched.length}`;
    byId("win-title").textContent = verdict(position.count, this.coach.par);
  }

  get #shown() {
    return this.replay.line?.[this.replay.index] ?? this.game.position;
  }

  #followAddress() {
    const { game, complaint } = gameFor(location.search);
    history.replaceState(null, "", game.link + location.hash);
    this.#begin(game);
    if (complaint) this.say(complaint, "trouble");
  }

  #beginAnother() {
    const game = randomGame(Number(byId("size").value));
    history.pushState(null, "", game.link);
    this.#begin(game);
  }

  #begin(game) {
    const { n, seed } = game.puzzle;
    this.#colour = null;
    this.#change(() => (this.game = game));
    this.coach.findPar();
    byId("size").value = n;
    byId("link").href = game.link;
    byId("link").textContent = `Link to this puzzle: ${n} vertices, seed ${seed}`;
  }

  #choose(slot) {
    const { position } = this.game;
    if (this.replay.line) {
      this.replay.step(0);
      this.say("This is a replay. Choose “Back to my game” to play on.");
    } else if (position.won) {
      this.say("This one is solved. Try the next puzzle, or reset for another go.", "success");
    } else if (!position.permits(slot)) {
      const keys = position.board.neighbours(slot).filter((other) => position.permits(other));
      this.board.refuse(slot, keys);
      this.say(whyRed(position, slot, keys), "trouble");
    } else if (position.count >= MAX_MOVES) {
      this.say(`A game holds ${plural(MAX_MOVES, "move")} at most. Undo or reset.`, "trouble");
    } else {
      this.#change(() => this.game.flip(slot));
    }
  }

  /** Every change to the game passes through here. */
  #change(action) {
    this.replay.close();
    this.coach.dismiss();
    action();
    remember(this.game);
    this.#show();
  }

  #show() {
    const { position, undone } = this.game;
    this.#draw();
    this.showScore();
    this.review.follow(position, () => positionRequest(this.game));
    byId("undo").disabled = byId("reset").disabled = !position.previous;
    byId("redo").disabled = !undone.length;
    byId("nudge").disabled = byId("hint").disabled = position.won;
    const { line, index, captions } = this.replay;
    this.board.advise({ slot: line?.[index + 1]?.slot });
    if (line) this.say(captions[index], "help");
    else if (position.won) this.say("Every diagonal is in place. Well played!", "success");
    else this.say(lastMove(position));
  }

  #draw() {
    const colouring = byId("colours").checked ? bestColouring(this.#shown, this.#colour) : null;
    this.#colour = colouring?.colour ?? this.#colour;
    byId("colours-note").hidden = !colouring;
    byId("colours-note").textContent = colouring ? aboutColouring(colouring) : "";
    this.board.show(this.#shown, colouring);
    this.input.refresh();
  }

  /** Act on a key, and tell whether it was ours. */
  #press({ key, ctrlKey, metaKey, altKey, shiftKey, target }) {
    const letter = key.toLowerCase();
    const ownsArrows = target.matches("select, input[type=range]");
    if (altKey) return false;
    if (ctrlKey || metaKey) {
      if (letter !== "z" && letter !== "y") return false;
      byId(letter === "y" || shiftKey ? "redo" : "undo").click();
    } else if (Object.hasOwn(SHORTCUTS, letter)) {
      byId(SHORTCUTS[letter]).click();
    } else if (letter === "h") {
      this.coach.hint().then((slot) => slot === undefined || this.input.focus(slot));
    } else if (key === "Escape" && this.replay.line) {
      this.replay.close();
    } else if (ownsArrows) {
      return false;
    } else if (this.replay.line && (key === "ArrowLeft" || key === "ArrowRight")) {
      this.replay.step(key === "ArrowLeft" ? -1 : 1);
    } else {
      return this.input.arrow(key);
    }
    return true;
  }
}
