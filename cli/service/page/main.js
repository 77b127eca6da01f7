// The two tabs. The address's fragment says which one is open.

import { byId } from "./dom.js";
import { FigureTab } from "./figure/tab.js";
import { MazeTab } from "./maze/tab.js";

const FIGURE_FRAGMENT = "#triangles";

const tabs = { maze: new MazeTab(), figure: new FigureTab(() => open("figure")) };

function open(chosen) {
  for (const name of Object.keys(tabs)) {
    byId(name).hidden = name !== chosen;
    byId(`${name}-tab`).setAttribute("aria-selected", name === chosen);
    byId(`${name}-tab`).tabIndex = name === chosen ? 0 : -1;
  }
  const fragment = chosen === "figure" ? FIGURE_FRAGMENT : "";
  history.replaceState(null, "", location.pathname + location.search + fragment);
  tabs[chosen].opened();
}

for (const [name, other] of [["maze", "figure"], ["figure", "maze"]]) {
  byId(`${name}-tab`).addEventListener("click", () => open(name));
  byId(`${name}-tab`).addEventListener("keydown", (event) => {
    if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
    event.stopPropagation();
    open(other);
    byId(`${other}-tab`).focus();
  });
}

const followFragment = () => open(location.hash === FIGURE_FRAGMENT ? "figure" : "maze");
addEventListener("hashchange", followFragment);
followFragment();
