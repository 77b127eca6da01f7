// The list of the player's other games.

import { byId, html } from "../dom.js";
import { watch } from "../storage.js";
import { plural } from "../words.js";
import { otherGames, resume } from "./progress.js";

function title({ save, samePuzzle }) {
  const source = save.seed === undefined ? "own board" : `seed ${save.seed}`;
  const puzzle = samePuzzle ? "This puzzle" : `${save.sides ?? save.n} vertices, ${source}`;
  return `${puzzle}: ${plural(save.moves.length, "move")}`;
}

export class Library {
  constructor(tab) {
    this.tab = tab;
    watch("maze", () => tab.game && this.show());
  }

  /** List the games. Tells whether one of them is of the puzzle that is open. */
  show() {
    const others = otherGames(this.tab.game);
    const items = others.map((other) => {
      const button = html("button", { class: "quiet" }, title(other));
      button.addEventListener("click", () => {
        const game = resume(other.save);
        if (game) this.tab.play(game);
        else this.tab.say("That save is damaged, and cannot be opened.", "trouble");
      });
      return html("li", {}, button);
    });
    byId("games").replaceChildren(...items);
    byId("library").hidden = !items.length;
    return others.some((other) => other.samePuzzle);
  }
}
