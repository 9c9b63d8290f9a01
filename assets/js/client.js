// The request loop. One request is in flight at a time, and it asks only for the figures on screen.
// The others catch up when they scroll into view, or one by one when nothing is moving.

const QUIET = 300, POLL = 80; // milliseconds
const boot = JSON.parse(byId("boot").textContent);
const page = { ...boot, figures: new Map(), version: 0, changes: [], actions: [], busy: false, lost: false };
class LostLine extends Error {}
const transport = connect(boot, {
  lost: () => recover(),
  moved() {
    page.moved = true;
    pump();
  },
});
let timer, requests = 0, touched = -Infinity;

function set(key, value) {
  if (page.changes.at(-1)?.[0] === key) page.changes.pop();
  page.changes.push([key, String(value)]);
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
  const figures = [...page.figures.values()].filter((f) => f.visible !== undefined), now = performance.now();
  const stale = figures.filter((f) => (changing || f.version < page.version) && (f.mounted || f.near || f.eager));
  const due = stale.filter((f) => changing || !(f.retry > now));
  const shown = due.filter((f) => f.visible);
  const quiet = now - touched > QUIET;
  const chosen = shown.length || changing || !quiet ? shown : [due.find((f) => f.near) ?? due[0]].filter(Boolean);
  const first = chosen.find((f) => !f.mounted);
  return { figures: chosen.filter((f) => f.mounted || f === first), more: stale.length > 0 };
}

async function pump() {
  const watching = page.watch && performance.now() - page.answered > page.watch;
  const changing = page.changes.length > 0 || page.actions.length > 0 || page.moved || watching;
  const { figures, more } = wanted(changing);
  const behind = [...page.figures.values()].some((f) => f.visible !== false && (f.version < page.version || !f.mounted));
  if (changing || behind) document.body.dataset.state = "busy";
  if (page.busy || page.lost) return;
  if (!changing && !behind) document.body.dataset.state = more ? "quiet" : "idle";
  if (!changing && !figures.length) return more || page.watch ? later(Math.min(POLL, page.watch || POLL)) : undefined;

  page.busy = true;
  page.moved = false;
  if (changing) page.version++;
  const request = {
    id: ++requests,
    set: page.changes.splice(0),
    action: nextPiece(page.actions[0]?.upload) ?? page.actions.shift(),
    mount: figures.filter((f) => !f.mounted).map((f) => f.number),
    want: figures.map((f) => f.number),
  };
  const slow = changing && setTimeout(() => (byId("working").hidden = false), 500);
  try {
    await receive(request, await transport(request), figures, changing);
  } catch (error) {
    if (!(error instanceof LostLine)) throw error;
    askAgain(request);
  } finally {
    clearTimeout(slow);
    byId("working").hidden = true;
    // Waiting for the next frame keeps the page from painting more often than the screen can show.
    await new Promise((resolve) => {
      requestAnimationFrame(resolve);
      setTimeout(resolve, 100); // a hidden tab has no frames
    });
    page.busy = false;
    page.answered = performance.now();
    pump();
  }
}

async function receive(request, reply, figures = [], changing = false) {
  for (const figure of figures) figure.version = page.version;
  if (reply.failed) {
    page.watch = false;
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
    if (drawing) await figure.mount(drawing);
    figure.element.classList.toggle("waiting", waiting);
    if (waiting) Object.assign(figure, { version: -1, retry: performance.now() + POLL });
    else await figure.apply(reply.frames[figure.number]);
  }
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
          if (flag === "visible") target.classList.toggle("away", !isIntersecting);
        }
        pump();
      },
      { rootMargin },
    ),
);

function adoptPage() {
  page.figures = new Map(all("[data-figure]").map((element) => [Number(element.dataset.figure), new Figure(element)]));
  for (const watcher of watchers) {
    watcher.disconnect();
    for (const figure of page.figures.values()) watcher.observe(figure.element);
  }
  showValues();
  showStep(false);
}

queueMicrotask(() => {
  page.answered = 0;
  adoptPage();
  showStep();
  refill();
  if (!restoreTyped()) showNotes(boot.notes ?? [], {});
  reviewVerdicts();
  if (transport.opening) setAll(transport.opening);
});
