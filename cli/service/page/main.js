// The two tabs, and which of them gets what is dropped or pasted. The address's fragment says
// which one is open.

import { byId } from "./dom.js";
import { FigureTab } from "./figure/tab.js";
import { isTyping } from "./gestures.js";
import { looksLikePuzzle } from "./maze/opener.js";
import { MazeTab } from "./maze/tab.js";

const FIGURE_FRAGMENT = "#triangles";

const tabs = { maze: new MazeTab(), figure: new FigureTab() };

function open(chosen) {
  for (const name of Object.keys(tabs)) {
    byId(name).hidden = name !== chosen;
    byId(`${name}-tab`).setAttribute("aria-selected", name === chosen);
    byId(`${name}-tab`).tabIndex = name === chosen ? 0 : -1;
  }
  tabs[chosen].opened();
  const fragment = chosen === "figure" ? FIGURE_FRAGMENT : "";
  history.replaceState(history.state, "", location.pathname + location.search + fragment);
}

function hand(file, name) {
  open(name);
  tabs[name].openFile(file);
}

for (const [name, other] of [
  ["maze", "figure"],
  ["figure", "maze"],
]) {
  byId(`${name}-tab`).addEventListener("click", () => open(name));
  byId(`${name}-tab`).addEventListener("keydown", (event) => {
    if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
    event.stopPropagation();
    open(other);
    byId(`${other}-tab`).focus();
  });
}

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, async (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    const [file] = event.dataTransfer.files;
    if (type === "drop" && file) hand(file, (await looksLikePuzzle(file)) ? "maze" : "figure");
  });
}

document.addEventListener("paste", async (event) => {
  const text = event.clipboardData.getData("text/plain");
  // A spreadsheet adds a picture of its cells to their text.
  const [file] = text.includes("\t") ? [] : event.clipboardData.files;
  if (!file && (isTyping(event) || !text.trim())) return;
  event.preventDefault();
  const pasted = file ?? new File([text], "Pasted text");
  const forMaze = (!file && !byId("maze").hidden) || (await looksLikePuzzle(pasted));
  hand(pasted, forMaze ? "maze" : "figure");
});

const followFragment = () => open(location.hash === FIGURE_FRAGMENT ? "figure" : "maze");
addEventListener("hashchange", followFragment);
followFragment();
