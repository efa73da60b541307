// The page's line to the controller.

const SILENCE = 1500; // ms; the controller speaks at least every 400
const RETRY = 500;

/** Hand each message to the handler of its type, call `lost` on silence, and keep calling back. */
export function listen(handlers) {
  const socket = new WebSocket(`ws://${location.host}/live`);
  let watchdog = setTimeout(hangUp, SILENCE);

  function hangUp() {
    clearTimeout(watchdog);
    socket.onmessage = socket.onclose = null;
    socket.close();
    handlers.lost();
    setTimeout(listen, RETRY, handlers);
  }

  socket.onclose = hangUp;
  socket.onmessage = ({ data }) => {
    try {
      const message = JSON.parse(data);
      handlers[message.type]?.(message);
    } catch (error) {
      hangUp(); // a half-drawn view must not pass for the table's
      throw error;
    }
    clearTimeout(watchdog);
    watchdog = setTimeout(hangUp, SILENCE);
  };
}

/** The table's answer, or null if none came. */
export async function post(path, body) {
  try {
    const response = await fetch(path, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    });
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}
