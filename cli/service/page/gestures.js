// What clicks and keys mean, wherever on the page they fall.

const DOUBLE_TAP_MILLISECONDS = 350;
const DOUBLE_TAP_PIXELS = 16;

/** Listen for clicks, taking a double click or a double tap as one. */
export function onSingleClick(element, action) {
  let last = null;
  let byFinger = false;
  element.addEventListener(
    "pointerdown",
    ({ pointerType }) => (byFinger = pointerType === "touch"),
  );
  element.addEventListener("click", (event) => {
    // Browsers disagree on how to count taps in `detail`.
    const tappedAgain =
      last !== null &&
      event.timeStamp - last.timeStamp < DOUBLE_TAP_MILLISECONDS &&
      Math.hypot(event.x - last.x, event.y - last.y) < DOUBLE_TAP_PIXELS;
    last = event;
    if (byFinger ? !tappedAgain : event.detail < 2) action(event);
  });
}

export const isTyping = ({ target }) => target.matches?.("input[type=text], textarea") ?? false;

/** "undo" for Ctrl+Z, "redo" for Ctrl+Y or Ctrl+Shift+Z, and null for any other key. */
export function historyKey({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  if (altKey || !(ctrlKey || metaKey)) return null;
  return { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()] ?? null;
}

/** Offer a view the keys pressed while it is in sight. `press(event)` tells whether it took one. */
export function onKeys(view, press) {
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || view.closest("[hidden]") || isTyping(event)) return;
    if (press(event)) event.preventDefault();
  });
}
