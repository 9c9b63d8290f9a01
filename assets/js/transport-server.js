// Requests go through two strings in the Panel session's document. A request fails if the line is lost.

function connect(boot, { lost, moved }) {
  Bokeh.set_log_level("warn");
  const seen = new WeakSet();
  const waiting = []; // replies come in the order of their requests
  let socket, line;
  let patience = 20_000; // milliseconds of silence that count as a lost line; it doubles each time, for slow ones

  // BokehJS stops reporting a closed socket after any beforeunload, as on a page that Back has restored.
  window.WebSocket = class extends WebSocket {
    constructor(...options) {
      super(...options);
      socket = this;
      this.addEventListener("close", () => socket === this && drop());
    }
  };
  addEventListener("pagehide", () => socket?.close()); // an open one keeps the page out of the back/forward cache
  addEventListener("pageshow", ({ persisted }) => persisted && drop());

  function drop() {
    const old = socket;
    socket = line = null;
    old?.close();
    for (const { reject } of waiting.splice(0)) reject(new LostLine());
    lost();
  }

  function giveUpAfter(times) {
    return setTimeout(() => {
      patience *= 2;
      drop();
    }, times * patience);
  }

  // The request's model, once Bokeh has opened the session that is on the page.
  async function find() {
    const timer = giveUpAfter(1.5), isNew = (doc) => !seen.has(doc) && doc.roots().some((root) => root.name === "trajlift-request");
    let session;
    do await sleep(5);
    while (line && !(session = Bokeh.documents.find(isNew)));
    clearTimeout(timer);
    if (!line) return null;
    seen.add(session);
    const reply = session.get_model_by_name("trajlift-reply"), own = socket;
    reply.properties.text.change.connect(() => {
      const message = JSON.parse(reply.text);
      if (socket === own) message.moved ? moved() : waiting.shift()?.resolve(message);
    });
    if (reply.text) moved();
    return session.get_model_by_name("trajlift-request");
  }
  line = find();

  async function transport(request) {
    const model = await line;
    if (!model || !line) throw new LostLine();
    const timer = giveUpAfter(request.action ? 6 : 1); // a file may take long to read
    try {
      return await new Promise((resolve, reject) => {
        waiting.push({ resolve, reject });
        model.text = JSON.stringify(request);
      });
    } finally {
      clearTimeout(timer);
    }
  }

  // A new session: fetch the page again, and run just the part of it that connects.
  transport.reopen = async (query) => {
    const response = await fetch(`${location.pathname}?${query}`, { cache: "no-store", signal: AbortSignal.timeout(patience) });
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("session");
    if (!fresh) throw new LostLine();
    const old = socket;
    socket = null;
    old?.close();
    line = find();
    byId("session").replaceChildren(document.createRange().createContextualFragment(fresh.innerHTML));
  };
  return transport;
}
