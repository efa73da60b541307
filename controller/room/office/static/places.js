// The page's address, which holds the tab and the search, and its requests to the server.

const RETRY = 1000; // ms, after the server was too busy

/** @typedef {Record<string, string | undefined>} Params */

/** @param {string[]} tabs the first is the default */
export function place(tabs) {
  const [name, query] = location.hash.slice(1).split("?");
  /** @type {Params} */
  const params = Object.fromEntries(new URLSearchParams(query));
  return { tab: tabs.includes(name) ? name : tabs[0], params };
}

/** @param {Record<string, string | number | null | undefined>} values */
function query(values) {
  const given = Object.entries(values).filter(([, value]) => value);
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
}

/**
 * @param {string} tab
 * @param {Parameters<typeof query>[0]} values
 */
export const address = (tab, values) => `#${tab}?${query(values)}`;

/**
 * Have each tab's link lead back to where that tab was left.
 * @param {string} current the tab that the address names now
 */
export function rememberAddress(current) {
  sessionStorage.setItem(current, location.hash.includes("?") ? location.hash : `#${current}`);
  for (const link of document.querySelectorAll("a[data-tab]")) {
    const left = sessionStorage.getItem(link.getAttribute("data-tab") ?? "");
    if (left) link.setAttribute("href", left);
  }
}

/**
 * Change the address, with no new step in the browser's history and no new request.
 * @param {string} tab
 * @param {Parameters<typeof query>[0]} values
 */
export function amendAddress(tab, values) {
  history.replaceState(null, "", address(tab, values));
  rememberAddress(tab);
}

/**
 * Fetch from the server. If this person is no longer signed in, reload, which gives the form.
 * @param {string} url
 * @param {AbortSignal} signal
 */
export async function get(url, signal) {
  const response = await fetch(url, { signal });
  if (response.status === 401) location.reload();
  return response;
}

/** Makes one request at a time, so that a slow answer never replaces a later one. */
export class Requester {
  #request = new AbortController();

  /**
   * Call `show` with the answer, or else with a sentence that says why there is none.
   * @template Answer
   * @param {string} path
   * @param {Parameters<typeof query>[0]} values
   * @param {(answer: Answer | string) => void} show
   */
  async ask(path, values, show) {
    this.forget();
    const { signal } = this.#request;
    let answer;
    try {
      const response = await get(`${path}?${query(values)}`, signal);
      if (response.status === 503) {
        setTimeout(() => signal.aborted || this.ask(path, values, show), RETRY);
      }
      answer = await (response.ok ? response.json() : response.text());
    } catch {
      answer = "The office's server did not answer.";
    }
    if (!signal.aborted) show(answer);
  }

  forget() {
    this.#request.abort();
    this.#request = new AbortController();
  }
}
