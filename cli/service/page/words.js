export const grouped = (count) => count.toLocaleString("en-GB");
export const plural = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
export const listed = (items, type = "conjunction") =>
  new Intl.ListFormat("en-GB", { type }).format(items.map(String));

/** A message of the service as a sentence. */
export const sentence = (text) => text[0].toUpperCase() + text.slice(1).replace(/[^.!?]$/, "$&.");
