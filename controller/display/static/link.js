// The page's connection to its server: a WebSocket for messages, and POST for presses.

/** @import { Answer, Message } from "../wire.js" */

const SILENCE = 1500; // ms; the server sends a message at least every 400
const RETRY = 500;
const CONNECTING = 10000; // after many failures, Chromium holds each new try back for up to 5 s

/**
 * Pass on each message. After a silence, call `onLost` and connect again, for as long as it takes.
 * @template [Received=Message]
 * @param {(message: Received) => void} onMessage
 * @param {() => void} onLost
 */
export function listen(onMessage, onLost) {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/live`);
  let watchdog = setTimeout(hangUp, CONNECTING);

  function hangUp() {
    clearTimeout(watchdog);
    socket.onmessage = null;
    socket.onclose = null;
    socket.close();
    onLost();
    setTimeout(() => listen(onMessage, onLost), RETRY);
  }

  function expectMore() {
    clearTimeout(watchdog);
    watchdog = setTimeout(hangUp, SILENCE);
  }

  socket.onopen = expectMore;
  socket.onclose = hangUp;
  socket.onmessage = ({ data }) => {
    try {
      onMessage(JSON.parse(data));
    } catch (error) {
      hangUp(); // a half-drawn view must not stay on the screen
      throw error;
    }
    expectMore();
  };
}

/**
 * Post a press and return the table's answer. "busy" means that the press was not entered; with
 * "no_answer" it may have been.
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
