// Carries requests to a server, through two strings in the document of the visitor's Panel session.

import { get, sleep } from "../dom.js";
import { ConnectionLost } from "../protocol.js";

/** @import { Reply, Request, Transport } from "../protocol.js" */

const FIRST_PATIENCE = 20_000; // milliseconds of silence that count as a lost connection
const PATIENCE_TO_CONNECT = 1.5; // times as long
const PATIENCE_FOR_AN_ACTION = 6; // times as long, because a file may take a while to read

/**
 * @param {{ onLost: () => void, onStateChanged: () => void }} listeners `onStateChanged` hears that Python has changed the state.
 * @returns {Transport}
 */
export function connectToServer({ onLost, onStateChanged }) {
  /** @type {WeakSet<BokehModel>} */
  const usedDocuments = new WeakSet();
  /** @type {{ resolve: (reply: Reply) => void, reject: (error: Error) => void }[]} Replies come in this order. */
  const waiting = [];
  /** @type {WebSocket | null} */
  let socket = null;
  /** @type {Promise<BokehModel | null> | null} The model whose text is the request, or null once the connection is lost. */
  let requestModel = null;
  let patience = FIRST_PATIENCE;

  // Bokeh opens the socket. It stops reporting a closed one after any beforeunload, so the page listens for itself.
  window.WebSocket = class extends WebSocket {
    /** @param {ConstructorParameters<typeof WebSocket>} options */
    constructor(...options) {
      super(...options);
      socket = this;
      this.addEventListener("close", () => socket === this && dropConnection());
    }
  };
  addEventListener("pagehide", () => socket?.close()); // an open socket keeps the page out of the back/forward cache
  addEventListener("pageshow", ({ persisted }) => persisted && dropConnection());

  function closeSocket() {
    const old = socket;
    socket = null;
    old?.close();
  }

  function dropConnection() {
    requestModel = null;
    closeSocket();
    for (const { reject } of waiting.splice(0)) reject(new ConnectionLost());
    onLost();
  }

  /**
   * The patience doubles each time that it runs out, so that a very slow connection works in the end.
   * @param {number} times
   */
  function giveUpAfter(times) {
    return setTimeout(() => {
      patience *= 2;
      dropConnection();
    }, times * patience);
  }

  /**
   * Have Bokeh open a session, on the server that this page came from, and wait until it is open.
   * @param {Document} html A page from that server, which holds the session's token.
   */
  async function openSession(html) {
    const { token } = JSON.parse(get("#session-token", html).textContent ?? "");
    get("#session").replaceChildren();
    Bokeh.embed.embed_items({}, [{ token, elementid: "session" }]);
    const timer = giveUpAfter(PATIENCE_TO_CONNECT);
    /** @param {BokehModel} document */
    const isNewSession = (document) =>
      !usedDocuments.has(document) &&
      document.roots().some((/** @type {BokehModel} */ root) => root.name === "trajlift-request");
    let session;
    do {
      await sleep(5);
      session = Bokeh.documents.find(isNewSession);
    } while (requestModel && !session);
    clearTimeout(timer);
    if (session) usedDocuments.add(session);
    if (!requestModel) return null;

    const replyModel = session.get_model_by_name("trajlift-reply");
    const ownSocket = socket;
    replyModel.properties.text.change.connect(() => {
      if (socket !== ownSocket) return;
      /** @type {Reply} */
      const reply = JSON.parse(replyModel.text);
      if (reply.state_changed) onStateChanged();
      else waiting.shift()?.resolve(reply);
    });
    if (replyModel.text) onStateChanged();
    return session.get_model_by_name("trajlift-request");
  }
  requestModel = openSession(document);

  return {
    /** @param {Request} request */
    async send(request) {
      const model = await requestModel;
      if (!model || !requestModel) throw new ConnectionLost();
      const timer = giveUpAfter(request.action ? PATIENCE_FOR_AN_ACTION : 1);
      try {
        return await new Promise((resolve, reject) => {
          waiting.push({ resolve, reject });
          model.text = JSON.stringify(request);
        });
      } finally {
        clearTimeout(timer);
      }
    },

    /** Fetch the page again, only for the token of its new session. */
    async reconnect(query) {
      const response = await fetch(`${location.pathname}?${query}`, {
        cache: "no-store",
        signal: AbortSignal.timeout(patience),
      });
      const freshPage = new DOMParser().parseFromString(await response.text(), "text/html");
      get("#session-token", freshPage); // it throws if this is another page, such as a proxy's error
      closeSocket();
      requestModel = openSession(freshPage);
    },
  };
}
