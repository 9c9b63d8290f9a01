// An offline file's settings, each a text from its grid, and their link.

function offlineState({ grid, values, pauses, start, tour }) {
  const opening = () => ({ ...values, pauses: [...pauses], pin: values.pin && "saved" });
  const row = ({ position }) => grid.position.indexOf(position);
  const own = { state: opening(), pinned: null, row };

  function snap(key, text) {
    if (grid[key].includes(text)) return text;
    const numbers = grid[key].filter((value) => value && Number.isFinite(Number(value)));
    if (key === "word") return grid.word.find((word) => word.toLowerCase() === text.toLowerCase());
    if (text && Number.isFinite(Number(text))) return numbers[nearest(numbers, Number(text))];
  }

  function assign(state, key, text) {
    const pause = (at, value) => at in state.pauses && (state.pauses[at] = snap("latency", value) ?? state.pauses[at]);
    if (key === "latency") pause(row(state), text);
    else if (key === "pauses") {
      // Every pause in turn, or as the server's links have them, "2:3.5".
      text.split(",").forEach((one, at) => (one.includes(":") ? pause(grid.position.indexOf(one.split(":")[0]), one.split(":")[1]) : text && pause(at, one)));
    } else if (Object.hasOwn(grid, key)) state[key] = snap(key, text) ?? state[key];
    return state;
  }

  const assignAll = (state, query) => [...new URLSearchParams(query)].reduce((state, pair) => assign(state, ...pair), state);
  // The tour and the exercises start from the article's own values, whatever the file opens on.
  const atStep = (step) => assignAll({ ...opening(), ...structuredClone(start), step }, tour?.[step - 1]);
  const edits = (state, from) => [...Object.keys(grid), "pauses"].filter((key) => key !== "latency" && String(state[key]) !== String(from[key])).map((key) => [key, state[key]]);

  own.change = (key, text) => {
    const { pin, step } = own.state;
    if (key === "reopen") {
      own.state = opening();
      for (const pair of [...new URLSearchParams(text)].sort(([a], [b]) => (b === "step") - (a === "step"))) if (pair[0] !== key) own.change(...pair);
    } else if (key === "reset") own.state = text === "keep_pin" ? { ...opening(), ...structuredClone(start), pin, step } : { ...opening(), step };
    else if (key === "step") own.state = tour?.[text - 1] ? { ...atStep(String(Number(text))), pin } : { ...own.state, step: "0" };
    else if (key === "pin") [own.pinned, own.state.pin] = [text === "now" ? structuredClone(own.state) : assignAll(opening(), text), text && "now"];
    else assign(own.state, key, text);
  };

  own.query = () => {
    const { state, pinned } = own, touring = state.step !== "0", given = new URLSearchParams(location.search);
    const pairs = [...(touring ? [["step", state.step]] : []), ...edits(state, touring ? atStep(state.step) : opening())];
    if (state.pin !== opening().pin) pairs.push(["pin", state.pin && String(new URLSearchParams({ rho: pinned.rho, ...Object.fromEntries(edits(pinned, opening())) }))]);
    for (const key of ["figure", "controls"]) if (given.has(key)) pairs.push([key, given.get(key)]);
    return pairs.length || location.search ? String(new URLSearchParams(pairs)) : undefined;
  };
  return own;
}

// With "?figure=4,7", a file of many figures shows just those, and the controls that move them. Gives any notes.
function showAlone({ alone }) {
  const given = new URLSearchParams(location.search), { classList } = document.documentElement;
  const run = (from, to = from) => Array.from({ length: within(to - from + 1 || 1, 1, 99) }, (_, k) => from + k);
  const asked = [...new Set((given.get("figure") ?? "").split(",").filter(Boolean).flatMap((part) => run(...part.split("-").map(Number))))];
  const numbers = asked.filter((number) => alone?.keys[number]), keys = numbers.flatMap((number) => alone.keys[number]);
  if (numbers.length) {
    byId("page").innerHTML = alone.page;
    const stage = document.querySelector(".stage");
    stage.replaceChildren(...numbers.map((number) => byId(`figure-${number}`)));
    stage.className = `stage count-${numbers.length}`;
    for (const control of all("[data-for]")) if (!keys.includes(control.dataset.for)) control.remove();
    if (!document.querySelector(".bar [data-key]")) for (const part of all(".bar, #unfold")) part.remove();
    classList.add("embed");
  }
  if (classList.contains("embed") && given.has("controls")) classList.toggle("bare", given.get("controls") === "0");
  return alone ? asked.filter((number) => !numbers.includes(number)).map((number) => ({ text: alone.absent.replace("{number}", number) })) : [];
}
