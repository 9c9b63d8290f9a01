// The request loop. A request has the newest values, and asks only for the figures on screen.
// The others catch up when they scroll into view, or one by one when nothing is moving.

const QUIET = 300, POLL = 80; // milliseconds
const READING = 1500; // milliseconds without input, after which figures that are far off are drawn
const FORGOTTEN = -2; // the version of a figure that shows what the server did not send it
const boot = JSON.parse(byId("boot").textContent);
const page = { ...boot, figures: new Map(), version: 0, changes: [], actions: [], flights: [], lost: false };
const slides = ([key]) => ["rho", "tau", "latency", "replay"].includes(key);
class LostLine extends Error {}
const transport = connect(boot, {
  lost: () => recover(),
  moved() {
    page.moved = true;
    pump();
  },
});
let timer, requests = 0, touched = -Infinity, stirred = performance.now(), turn = Promise.resolve();
for (const type of ["pointerdown", "keydown", "input", "scroll"]) addEventListener(type, () => (stirred = performance.now()), true);

function set(key, value) {
  setPairs([[key, value]]);
}

function setPairs(pairs) {
  for (const [key, value] of pairs) {
    const at = page.changes.findLastIndex(([other]) => other === key);
    if (at >= 0 && page.changes.slice(at + 1).every((later) => slides(later) && slides([key]))) page.changes.splice(at, 1);
    page.changes.push([key, String(value)]);
  }
  touched = performance.now();
  pump();
}

function setAll(query) {
  page.changes.push(...new URLSearchParams(query));
  touched = performance.now();
  pump();
}

function act(action) {
  page.actions.push(action);
  pump();
}

function later(delay) {
  clearTimeout(timer);
  timer = setTimeout(pump, delay);
}

// The figures to ask for now: those on screen, or else one that is near, or else any one.
function wanted(changing) {
  const figures = [...page.figures.values()].filter((f) => f.visible !== undefined && !f.replaying), now = performance.now();
  const stale = figures.filter((f) => (changing || f.version < page.version) && (f.mounted || f.near || f.eager));
  const due = stale.filter((f) => changing || !(f.retry > now));
  const shown = due.filter((f) => f.visible);
  const opening = page.figures.get(REPLAY); // drawing others would make it stutter, so they wait for a scroll
  const quiet = now - touched > QUIET && !(opening?.replaying && opening.visible && !scrollY);
  const spare = due.find((f) => f.near) ?? due.find((f) => f.mounted || now - stirred > READING);
  const chosen = shown.length || changing || !quiet ? shown : [spare].filter(Boolean);
  const first = chosen.find((f) => !f.mounted);
  return { figures: chosen.filter((f) => f.mounted || f === first), more: stale.length > 0 };
}

function pump() {
  const watching = page.watch && performance.now() - page.answered > page.watch;
  const changing = page.changes.length > 0 || page.actions.length > 0 || page.moved || watching;
  const { figures, more } = wanted(changing), { flights } = page;
  const behind = [...page.figures.values()].some((f) => f.visible !== false && !f.replaying && (f.version < page.version || !f.mounted));
  if (changing || behind) document.body.dataset.state = "busy";
  const light = !page.actions.length && !page.moved && !watching && page.changes.every(slides) && figures.every((f) => f.mounted);
  if (page.lost) return;
  if (flights.length) {
    if (!changing || !light || !flights.every((flight) => flight.light) || flights.length >= pace.room()) return;
    if (pace.wait() > 0) return later(pace.wait());
  }
  if (!changing && !behind) document.body.dataset.state = more ? "quiet" : "idle";
  const ahead = light || !changing ? framesToAskFor() : undefined;
  if (!changing && !figures.length && !ahead) return more || page.watch ? later(Math.min(POLL, page.watch || POLL)) : undefined;

  page.moved = false;
  if (changing) page.version++;
  const request = {
    id: ++requests,
    set: page.changes.splice(0),
    action: nextPiece(page.actions[0]?.upload) ?? page.actions.shift(),
    mount: figures.filter((f) => !f.mounted).map((f) => f.number),
    forget: figures.filter((f) => f.version === FORGOTTEN).map((f) => f.number),
    want: figures.map((f) => f.number),
    ahead,
  };
  const sent = (pace.sent = performance.now()), reply = transport(request);
  reply.then(({ took }) => took && pace.learnDelay(performance.now() - sent - took), () => {});
  fly({ request, figures, changing, light, version: page.version }, reply);
}

// Replies are shown in the order of their requests, and at most one in a frame.
function fly(flight, arrival) {
  const { request, figures, changing, version } = flight;
  const slow = changing && setTimeout(() => (byId("working").hidden = false), 500);
  page.flights.push(flight);
  turn = turn.then(async () => {
    let began;
    try {
      const reply = await arrival;
      began = performance.now() - (reply.took ?? 0);
      for (const figure of figures) figure.version = version;
      await receive(request, reply, figures, changing);
    } catch (error) {
      if (!(error instanceof LostLine)) reportError(error);
      else for (const lost of page.flights.toReversed()) if (!lost.repeated) askAgain(Object.assign(lost, { repeated: true }).request);
    }
    clearTimeout(slow);
    byId("working").hidden = true;
    await new Promise((resolve) => {
      requestAnimationFrame(resolve);
      setTimeout(resolve, 100); // a hidden tab has no frames
    });
    if (began && changing && flight.light) pace.learnCycle(performance.now() - began);
    page.flights.shift();
    page.answered = performance.now();
    pump();
  });
}

async function receive(request, reply, figures = [], changing = false) {
  if (reply.failed) {
    page.watch = false;
    if (request.ahead) stopReplay();
    return showNotes(reply.notes, request);
  }
  const step = page.values.step;
  for (const key of ["values", "shown", "query", "private", "watch"]) page[key] = reply[key];
  if (reply.held) hold(reply.held);
  if (reply.page) replacePage(reply);
  for (const [id, html] of Object.entries(reply.html ?? {})) {
    if ("inPlace" in byId(id).dataset) changeInPlace(byId(id), document.createRange().createContextualFragment(html));
    else keepingPlace(() => (byId(id).innerHTML = html));
  }
  for (const [id, text] of Object.entries(reply.text ?? {})) byId(id)?.replaceChildren(text);
  for (const figure of reply.page ? [] : figures) {
    const drawing = reply.drawings[figure.number], waiting = reply.frames[figure.number] === null;
    if (drawing) {
      await figure.mount(drawing);
      for (const view of figure.views) addHandles(view, onHandle, transport.reopen ? [] : ["carry"]);
      growMarks(figure);
    }
    figure.element.classList.toggle("waiting", waiting);
    if (waiting) Object.assign(figure, { version: -1, retry: performance.now() + POLL });
    else if (!figure.replaying) await figure.apply(reply.frames[figure.number]);
  }
  keepFrames(request.ahead, reply.ahead);
  showValues(changing);
  if (step !== page.values.step) showStep();
  showNotes(reply.notes ?? [], request);
  reviewVerdicts(request.action);
  if (reply.file) savePiece(reply.file);
  rememberLink();
}

// Progress changes often, and a button that is replaced between press and release loses its click.
function changeInPlace(old, fresh) {
  const children = [...fresh.childNodes];
  while (old.childNodes.length > children.length) old.lastChild.remove();
  children.forEach((child, at) => {
    const own = old.childNodes[at];
    if (!own) old.append(child);
    else if (own.nodeName !== child.nodeName) own.replaceWith(child);
    else if (!(own instanceof Element)) own.data === child.data || (own.data = child.data);
    else {
      for (const name of own.getAttributeNames()) if (!child.hasAttribute(name)) own.removeAttribute(name);
      for (const { name, value } of child.attributes) own.setAttribute(name, value);
      changeInPlace(own, child);
    }
  });
}

// Replace some HTML, keeping the focus, what was entered and what is at the top of the screen.
function keepingPlace(replace) {
  const focused = document.activeElement;
  const onScreen = (element) => element.getBoundingClientRect().top > 0 && element.getBoundingClientRect().top < innerHeight;
  const anchors = [focused, ...all("main > [id], figure")].filter((element) => element?.id && onScreen(element) && !element.closest(".bar"));
  const tops = scrollY ? anchors.map((element) => [element.id, element.getBoundingClientRect().top]) : [];
  const { editing, value, selectionStart, selectionEnd } = focused ?? {};
  replace();
  refill();
  const [id, top] = tops.find(([id]) => byId(id)) ?? [];
  if (id) scrollBy(0, byId(id).getBoundingClientRect().top - top);
  const twin = focused?.id && byId(focused.id);
  if (!twin || twin === focused) return;
  twin.focus({ preventScroll: true });
  if (editing) Object.assign(twin, { editing, value });
  if (editing || twin.matches("textarea")) twin.setSelectionRange(selectionStart, selectionEnd);
}

function replacePage({ page: html, look }) {
  const before = document.querySelector("[aria-pressed=true][id^=to-]")?.id;
  const turned = before && before !== `to-${page.values.page}`;
  if (turned) leavePage(before.slice("to-".length));
  for (const figure of page.figures.values()) figure.remove();
  keepingPlace(() => {
    document.title = look.title;
    Object.assign(document.documentElement, { lang: look.lang, className: look.class });
    byId("page").innerHTML = html;
    showStep(false);
  });
  if (turned) enterPage();
  adoptPage();
}

const watchers = Object.entries({ visible: "0px", near: "700px" }).map(
  ([flag, rootMargin]) =>
    new IntersectionObserver(
      (entries) => {
        for (const { target, isIntersecting } of entries) {
          const figure = page.figures.get(Number(target.dataset.figure));
          if (figure?.element === target) figure[flag] = isIntersecting;
          if (figure?.element === target && flag === "visible") runReplay();
          if (flag === "visible") target.classList.toggle("away", !isIntersecting);
        }
        pump();
      },
      { rootMargin },
    ),
);

function adoptPage() {
  stirred = performance.now();
  page.figures = new Map(all("[data-figure]").map((element) => [Number(element.dataset.figure), new Figure(element)]));
  for (const watcher of watchers) {
    watcher.disconnect();
    for (const figure of page.figures.values()) watcher.observe(figure.element);
  }
  showValues();
  showRecorder();
  fitFrame();
}

queueMicrotask(() => {
  page.answered = 0;
  adoptPage();
  const first = Object.keys(boot.drawings ?? {}).map((number) => page.figures.get(Number(number)));
  if (first.length) fly({ request: { set: [] }, figures: first, version: 0 }, { ...boot, notes: [] });
  turn.then(() => setTimeout(() => delete document.documentElement.dataset.opening));
  showStep();
  followFragment();
  refill();
  if (!restoreTyped()) showNotes(boot.notes ?? [], {});
  reviewVerdicts();
  if (transport.opening) set("reopen", transport.opening);
});
