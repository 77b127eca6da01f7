// What the browser keeps between visits. The page works without it, where it is refused or full.

const FORMAT_VERSION = 1;

export const NOT_KEPT =
  "This browser’s storage is full or switched off, so a reload would lose this.";

export function load(name) {
  try {
    const record = JSON.parse(localStorage.getItem(`flipwise.${name}`));
    return record?.format_version === FORMAT_VERSION ? record : {};
  } catch {
    return {};
  }
}

/** Tells whether the record was kept. */
export function store(name, record) {
  const versioned = { ...record, format_version: FORMAT_VERSION };
  try {
    localStorage.setItem(`flipwise.${name}`, JSON.stringify(versioned));
    return true;
  } catch {
    return false;
  }
}

/** Call `changed()` whenever another tab stores a record of this name. */
export function watch(name, changed) {
  addEventListener("storage", ({ key }) => key === `flipwise.${name}` && changed());
}
