// The address holds the state. Back and Forward move between pages and places, and undo no setting.

const LINK = 150; // milliseconds. Changing the address is slow and rationed, so it waits for the value to rest.
const pageIn = (query) => new URLSearchParams(query).get("page") ?? "explainer";
const scrolled = {}; // where each page was left
// A slide's own values, for its Reset. They outlive a reload, by which time the address has moved on.
const opened = history.state?.opened ?? boot.private ?? location.search.slice(1);
let linkTimer, linked, traversing = false, following = false;

function rememberLink() {
  if (page.query === undefined || location.protocol === "about:" || (page.private ?? page.query) === linked) return;
  clearTimeout(linkTimer);
  linked = page.private ?? page.query;
  linkTimer = setTimeout(writeLink, LINK);
}

function writeLink() {
  if (traversing) return;
  history.replaceState({ opened }, "", `?${page.query}${location.hash}`);
  saveMemory();
}

function leavePage(name) {
  scrolled[name] = scrollY;
  if (!following && pageIn(location.search) !== page.values.page) history.pushState(null, "", `?${page.query}`);
}

function enterPage() {
  scrollTo(0, traversing ? (scrolled[page.values.page] ?? 0) : 0);
  if (following) byId(location.hash.slice(1))?.scrollIntoView();
  traversing = following = false;
}

// A fragment may name a place on another page, as "#own" does.
function followFragment() {
  const id = location.hash.slice(1), home = Object.hasOwn(boot.places, id) && boot.places[id];
  if (!home || byId(id) || traversing || page.values.figure || home === page.values.page) return;
  following = true;
  set("page", home);
}
addEventListener("hashchange", followFragment);

addEventListener("popstate", () => {
  if (page.query === undefined) return;
  const wanted = pageIn(location.search), shown = page.values.page ?? wanted;
  if (traversing || wanted !== shown) set("page", wanted);
  traversing = wanted !== shown;
  writeLink();
});
