// Carries requests to a server, as plain JSON on the websocket of the visitor's Panel session.

import { get } from "../dom.js";
import { ConnectionLost } from "../protocol.js";

/** @import { Reply, Request, Transport } from "../protocol.js" */

const FIRST_PATIENCE = 20_000; // milliseconds of silence that count as a lost connection

/**
 * @param {object} listeners
 * @param {() => void} listeners.onLost
 * @param {() => void} listeners.onStateChanged Hears that Python has changed the state.
 * @param {(progress: number | null) => void} listeners.onAlive Hears that a slow request is still being answered.
 * @returns {Transport}
 */
export function connectToServer({ onLost, onStateChanged, onAlive }) {
  /** @type {{ resolve: (reply: Reply) => void, reject: (error: Error) => void }[]} Replies come in this order. */
  const waiting = [];
  /** @type {string[]} Requests that were made before the session had opened. */
  const unsent = [];
  /** @type {WebSocket | null} */
  let socket = null;
  let isOpen = false;
  let patience = FIRST_PATIENCE;
  let timer = 0;

  addEventListener("pagehide", () => socket?.close()); // an open socket keeps the page out of the back/forward cache
  addEventListener("pageshow", ({ persisted }) => persisted && dropConnection());

  function closeSocket() {
    const old = socket;
    socket = null;
    isOpen = false;
    unsent.length = 0;
    clearTimeout(timer);
    old?.close();
  }

  function dropConnection() {
    closeSocket();
    for (const { reject } of waiting.splice(0)) reject(new ConnectionLost());
    onLost();
  }

  /** The patience doubles each time that it runs out, so that a very slow connection works in the end. */
  function watchForSilence() {
    clearTimeout(timer);
    if (isOpen && !waiting.length) return;
    timer = setTimeout(() => {
      patience *= 2;
      dropConnection();
    }, patience);
  }

  /** @param {string} text */
  function receive(text) {
    /** @type {Reply} */
    const message = JSON.parse(text);
    if (!isOpen) {
      // Bokeh says that the session is open with a message of its own, which may come in several parts.
      isOpen = true;
      for (const request of ["{}", ...unsent.splice(0)]) socket?.send(request);
    } else if (message.state_changed) {
      onStateChanged();
    } else if (message.alive !== undefined) {
      onAlive(message.alive);
    } else if (message.notes) {
      waiting.shift()?.resolve(message);
    }
    watchForSilence();
  }

  /** @param {Document} html A page from the server that this page came from, which holds a session's token. */
  function openSession(html) {
    const { token } = JSON.parse(get("#session-token", html).textContent ?? "");
    closeSocket();
    const address = `${location.origin.replace(/^http/, "ws")}${location.pathname.replace(/\/+$/, "")}/ws`;
    const opened = new WebSocket(address, ["bokeh", token]);
    socket = opened;
    opened.addEventListener("message", ({ data }) => socket === opened && receive(data));
    opened.addEventListener("close", () => socket === opened && dropConnection());
    watchForSilence();
  }
  openSession(document);

  return {
    /** @param {Request} request */
    send(request) {
      return new Promise((resolve, reject) => {
        if (!socket) throw new ConnectionLost();
        waiting.push({ resolve, reject });
        if (isOpen) socket.send(JSON.stringify(request));
        else unsent.push(JSON.stringify(request));
        watchForSilence();
      });
    },

    stopRequest() {
      if (isOpen) socket?.send(JSON.stringify({ stop: true }));
    },

    /** Fetch the page again, only for the token of its new session. It throws if that is a proxy's error page. */
    async reconnect(query) {
      const response = await fetch(`${location.pathname}?${query}`, {
        cache: "no-store",
        signal: AbortSignal.timeout(patience),
      });
      openSession(new DOMParser().parseFromString(await response.text(), "text/html"));
    },
  };
}
