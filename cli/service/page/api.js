// Questions to the service.

const RETRIES = 3;

// A sum is exact at any size, and a JavaScript number is not.
const keepDigits = (key, value, { source } = {}) =>
  (key === "sum" || key === "value") && /^-?\d{16,}$/.test(source) ? BigInt(source) : value;

async function post(route, request, signal) {
  const body = JSON.stringify(request);
  const headers = { "Content-Type": "application/json" };
  for (let attempt = 0; ; attempt += 1) {
    const response = await fetch(`v1/${route}`, { method: "POST", headers, body, signal });
    const wait = Number(response.headers.get("Retry-After"));
    if (!wait || attempt === RETRIES) return JSON.parse(await response.text(), keepDigits);
    await new Promise((resume) => setTimeout(resume, 1000 * wait));
  }
}

/** One question at a time. A new one withdraws the one before, which frees its worker. */
export class Enquiry {
  #pending = new AbortController();

  /** The reply, `{ error }` where there is none, or null if the question was withdrawn. */
  async ask(route, request) {
    this.withdraw();
    const { signal } = (this.#pending = new AbortController());
    const reply = await post(route, request, signal).catch(() => ({
      error: "the solver cannot be reached: is flipwise serve still running?",
    }));
    return signal.aborted ? null : reply;
  }

  withdraw() {
    this.#pending.abort();
  }
}
