// What the user should look at in a figure. A doubt is `{ text, places }`: a sentence, and the
// points of the figure that it is about. The sentence names the first of them as "(x, y)".

import { byId, html } from "../dom.js";
import { distanceToSegment, shareAtCrossing } from "../plane.js";
import { sentence } from "../words.js";
import { approximate } from "./exact.js";
import { toSheet } from "./frame.js";
import { isNumber, notANumber } from "./numbers.js";
import { linesOf } from "./snap.js";

const PLACE = /(\(-?[\d.]+(?:e[-+]?\d+)?, -?[\d.]+(?:e[-+]?\d+)?\))/;
const NEAR_MISS = 0.5;
const TOUCHING = 1e-9;
const MOST_SURVEYED = 300; // lines

export const note = (text) => ({ text, places: [] });

export const doubtsIn = ({ warnings, places }) =>
  warnings.map((text, i) => ({ text, places: places[i] }));

function doubtAt(point, sentenceWith) {
  const place = approximate(point);
  return { text: sentenceWith(`(${place.join(", ")})`), places: [place] };
}

/** The service takes an exact figure at its word, so a line that stops just short is noticed here. */
function shortLines(figure) {
  const lines = figure.tolerance || figure.segments.length > MOST_SURVEYED ? [] : linesOf(figure);
  return lines.flatMap((line) =>
    [0, 1].flatMap((i) => {
      const [end, start] = [line.ends[i], line.ends[1 - i]];
      const gap = (other) => distanceToSegment(end, ...other.ends);
      const near = lines.filter((other) => other !== line && gap(other) < NEAR_MISS);
      const liesAhead = (other) => shareAtCrossing(start, end, ...other.ends) > 1;
      if (near.some((other) => gap(other) < TOUCHING) || !near.some(liesAhead)) return [];
      return [
        doubtAt(
          line.exact.slice(2 * i, 2 * i + 2),
          (at) => `the line that ends at ${at} stops short of another`,
        ),
      ];
    }),
  );
}

/** The doubts that the page finds by itself. */
export function ownDoubts(figure) {
  const unread = figure.numbers.filter(({ value }) => !isNumber(value));
  const leftOut = ({ at, value }) =>
    doubtAt(at, (place) => `at ${place}, ${notANumber(value)}, so it is left out`);
  return [...unread.map(leftOut), ...shortLines(figure)];
}

const letter = (index) =>
  (index < 26 ? "" : letter(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

/**
 * List the doubts, with a letter for each place and a ring with that letter on the sheet. Those
 * that `settle.doubts` holds get a button that calls `settle.action(doubt)`.
 */
export function showDoubts(doubts, sheet, frame, settle) {
  const places = [];
  const pointer = (place) => {
    const known = places.findIndex((other) => String(other) === String(place));
    const index = known < 0 ? places.push(place) - 1 : known;
    const button = html(
      "button",
      { class: "place", title: "Show this place on the sheet" },
      letter(index),
    );
    button.addEventListener("pointerenter", () => sheet.pointAt(index));
    button.addEventListener("click", () => {
      sheet.pointAt(index);
      sheet.root.scrollIntoView({ block: "nearest" });
    });
    return button;
  };
  const items = doubts.map((doubt) => {
    const pointers = doubt.places.map(pointer);
    const pieces = sentence(doubt.text)
      .split(PLACE)
      .map((piece, i) => (i % 2 && pointers.shift()) || piece);
    const item = html(
      "li",
      {},
      html("span", {}, ...pieces, ...pointers.flatMap((rest) => [" ", rest])),
    );
    if (settle?.doubts.includes(doubt)) {
      item.append(html("button", { class: "quiet" }, "Checked"));
      item.lastChild.addEventListener("click", () => settle.action(doubt));
    }
    return item;
  });
  sheet.mark(places.map((place, i) => ({ at: toSheet(frame, place), value: letter(i) })));
  byId("warnings").replaceChildren(...items);
  byId("warnings").hidden = !items.length;
}
