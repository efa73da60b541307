// The page's line to its server.

/** @import { Answer, Message } from "../wire.js" */

const SILENCE = 1500; // ms; the server speaks at least every 400
const RETRY = 500;
const CONNECTING = 10000; // after many failures, Chromium holds each new try back for up to 5 s

/**
 * Pass on each message. After a silence, call `lost` and connect again, for as long as it takes.
 * @template [Heard=Message]
 * @param {(message: Heard) => void} heard
 * @param {() => void} lost
 */
export function listen(heard, lost) {
  const socket = new WebSocket(`ws://${location.host}/live`);
  let watchdog = setTimeout(hangUp, CONNECTING);

  function hangUp() {
    clearTimeout(watchdog);
    socket.onmessage = null;
    socket.onclose = null;
    socket.close();
    lost();
    setTimeout(() => listen(heard, lost), RETRY);
  }

  function expectMore() {
    clearTimeout(watchdog);
    watchdog = setTimeout(hangUp, SILENCE);
  }

  socket.onopen = expectMore;
  socket.onclose = hangUp;
  socket.onmessage = ({ data }) => {
    try {
      heard(JSON.parse(data));
    } catch (error) {
      hangUp(); // a half-drawn view must not pass for the table's
      throw error;
    }
    expectMore();
  };
}

/**
 * The table's answer. A press that is turned away as busy was not entered, but one that gets
 * no answer may have been.
 * @param {string} path
 * @param {object} body
 * @returns {Promise<Answer | "busy" | "no_answer">}
 */
export async function post(path, body) {
  try {
    const response = await fetch(path, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    if (response.ok) return await response.json();
    return [429, 503].includes(response.status) ? "busy" : "no_answer";
  } catch {
    return "no_answer";
  }
}
