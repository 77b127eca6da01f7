// What the browser keeps between visits. The page works without it, where it is refused or full.

const FORMAT_VERSION = 1;

export function load(name) {
  try {
    const record = JSON.parse(localStorage.getItem(`flipwise.${name}`));
    return record?.format_version === FORMAT_VERSION ? record : {};
  } catch {
    return {};
  }
}

export function store(name, record) {
  const versioned = { ...record, format_version: FORMAT_VERSION };
  try {
    localStorage.setItem(`flipwise.${name}`, JSON.stringify(versioned));
  } catch {
    // Play goes on; only the next visit is poorer.
  }
}
