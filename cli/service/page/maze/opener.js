// Games from elsewhere: a pasted link or save, a puzzle file, or the bookmarklet. The service reads
// them, so the page takes whatever the command line takes.

import { Enquiry } from "../api.js";
import { byId, onClicks, say } from "../dom.js";
import { MAX_FILE_MEBIBYTES, fitsRequest, inBase64, onFileChosen } from "../files.js";
import { sentence } from "../words.js";
import { gameOf } from "./progress.js";
import { Refusal, checkedPuzzle } from "./puzzle.js";

const ORIGINAL_SAVE_KEY = "triangulation-maze:session:v1";
const SNIFFED_BYTES = 65536;
const NOT_THE_LINK = "This may not be the game in your link. ";
const NOT_THE_SAVE = "This is not the game that you came from. ";

/** Whether a file holds a maze puzzle rather than a figure, by its first words. */
export async function looksLikePuzzle(file) {
  const text = (
    await file
      .slice(0, SNIFFED_BYTES)
      .text()
      .catch(() => "")
  ).replaceAll("\0", "");
  const isPuzzle = /"(start|target|sides|seed)\\?"\s*:|[?&#](n|seed)=\d/i.test(text);
  return (
    isPuzzle && !/"(segments|regions|lines)"|<svg/i.test(text) && !file.type.startsWith("image/")
  );
}

/** A bookmark that, on the original game's page, brings its save here in the address's fragment. */
function bookmarklet() {
  const here = JSON.stringify(location.origin + location.pathname + "#save=");
  const script = `(() => {
    const save = localStorage.getItem("${ORIGINAL_SAVE_KEY}");
    if (save) open(${here} + encodeURIComponent(save), "_blank", "noopener");
    else alert("flipwise found no game on this page. Open the Triangulation Maze, make a move, and try again.");
  })()`;
  return `javascript:${encodeURIComponent(script.replace(/\s+/g, " "))}`;
}

export class Opener {
  #enquiry = new Enquiry();

  constructor(tab) {
    this.tab = tab;
    const field = byId("open-text");
    const openTyped = async () => {
      if (!field.value.trim()) field.focus();
      else if (await this.#open({ puzzle: field.value }, "")) field.value = "";
    };
    onClicks({ open: openTyped, "open-choose": () => byId("open-file").click() });
    field.addEventListener("keydown", ({ key }) => key === "Enter" && openTyped());
    onFileChosen(byId("open-file"), (file) => this.openFile(file));
    byId("bookmarklet").href = bookmarklet();
    byId("bookmarklet").addEventListener("click", (event) => {
      event.preventDefault();
      say(
        byId("open-note"),
        "Drag it to your bookmarks, and click it there while the original game is open.",
        "help",
      );
    });
  }

  /** Open the game in the address's fragment, if there is one: the bookmarklet's save, or a long link. */
  openFragment(fragment) {
    const given = new URLSearchParams(fragment.slice(1));
    if (given.has("save")) this.#open({ puzzle: given.get("save") }, NOT_THE_SAVE, true);
    else if (given.has("n")) this.openLink(fragment);
  }

  openLink(link) {
    this.#open({ puzzle: link }, NOT_THE_LINK);
  }

  async openFile(file) {
    const puzzle = fitsRequest(file) ? await inBase64(file) : null;
    if (puzzle !== null) this.#open({ puzzle, base64: true }, `${file.name}: `);
    else
      this.#tell(`${file.name}: this is not a file of up to ${MAX_FILE_MEBIBYTES} MiB.`, "trouble");
  }

  /** Forget a pending question, because another game has begun. */
  dismiss() {
    this.#enquiry.withdraw();
    say(byId("open-note"), "");
  }

  /** Tells whether the game was opened. One without moves is resumed, unless it must be `exact`. */
  async #open(request, source, exact = false) {
    this.#tell("Opening…");
    const reply = await this.#enquiry.ask("read", request);
    if (!reply) return false;
    try {
      if (reply.error) throw new Refusal(reply.error);
      const { moves = [] } = reply;
      this.tab.play(gameOf(checkedPuzzle(reply), moves.length || exact ? moves : undefined));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.#tell(source + sentence(error.message), "trouble");
      return false;
    }
    if (reply.warnings?.length) this.tab.say(reply.warnings.map(sentence).join(" "), "help");
    return true;
  }

  /** On a phone the board's message is out of sight from here, so the words stand in both places. */
  #tell(words, tone) {
    this.tab.editor.close();
    this.tab.say(words, tone);
    say(byId("open-note"), words, tone);
  }
}
