// Makes marks into controls. A plot's tags, which `Chart.handle` writes, say which. Each handle is an element
// over its mark, so it has a cursor and a size of its own, and a finger anywhere else still scrolls the page.
//
//   knob, line, scrubber   `marks` is a renderer. `x` and `y` are tracks: a key, and its values at some places.
//   carry                  `marks` and `names` can be dropped in `zones`, each a box and what it sets.
//   names                  a click on the axis at `side` applies the nearest of `picks`.

const TARGET = 28, SLOP = 5; // pixels
const within = (value, low, high) => Math.min(high, Math.max(low, value));
const cellOf = (renderer, name, row) => renderer.data_source.get_column(name)?.[row];

function valueOn({ source, decimals }, place) {
  const [at, values] = ["at", "value"].map((name) => source.get_column(name));
  const next = at.findIndex((stop) => stop >= place);
  const share = (place - at[next - 1]) / (at[next] - at[next - 1]);
  const value = next < 0 ? values.at(-1) : next ? values[next - 1] + share * (values[next] - values[next - 1]) : values[0];
  const rounded = Number(decimals ? value.toFixed(decimals) : value.toPrecision(3));
  return within(rounded, Math.min(values[0], values.at(-1)), Math.max(values[0], values.at(-1)));
}

// `send` takes settings, each "key=value". Kinds that are `left` out get no handles.
function addHandles(view, send, left = []) {
  const tags = view.model.tags.filter(({ kind }) => !["fit", ...left].includes(kind));
  if (!tags.length) return;
  const layer = document.createElement("div"), ink = "#2b83c9";
  layer.style.cssText = "position: absolute; inset: 0; pointer-events: none; contain: layout style; user-select: none; -webkit-user-select: none";
  const glyphOf = (renderer) => view.renderer_views.get(renderer).glyph;
  const pointOf = ({ clientX, clientY }) => {
    const { left, top } = layer.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };

  function make(style, className = "") {
    const element = Object.assign(document.createElement("div"), { className });
    element.style.cssText = `position: absolute; left: 0; top: 0; box-sizing: border-box; ${style}`;
    return layer.appendChild(element);
  }

  function put(element, ...box) {
    const [left, top, width, height] = box.map(Math.round);
    if (element.box === (element.box = `${[left, top, width, height]}`)) return;
    Object.assign(element.style, { transform: `translate(${left}px, ${top}px)`, width: `${width}px`, height: `${height}px` });
  }

  // `begin` gets the point that was pressed, and gives what to do as it moves and when it is let go.
  function handle(name, cursor, touch, begin) {
    const element = make(`pointer-events: auto; cursor: ${cursor}; touch-action: ${touch}`, `handle ${name}`);
    const tellTooltips = (event, type = event.type) => view.canvas_view.events_el.dispatchEvent(new PointerEvent(type, event));
    let drag;
    element.onpointerdown = (event) => {
      if (event.button || drag) return;
      event.preventDefault();
      element.setPointerCapture(event.pointerId);
      tellTooltips(event, "pointerout");
      drag = begin(pointOf(event));
    };
    element.onpointermove = (event) => (drag ? drag.move?.(pointOf(event)) : event.pointerType === "mouse" && tellTooltips(event));
    element.onpointerout = (event) => tellTooltips(event);
    element.onpointerup = element.onpointercancel = (event) => {
      drag?.end?.(event.type === "pointerup" && pointOf(event));
      drag = null;
    };
    return element;
  }

  function slider({ kind, marks, x, y }, row) {
    const element = handle(kind, y ? "move" : "ew-resize", y ? "none" : "pan-y", (start) => {
      const { sx, sy } = glyphOf(marks), [toX, toY] = [view.frame.x_scale.s_invert, view.frame.y_scale.s_invert];
      const from = kind === "scrubber" ? start : { x: sx[row], y: sy[row] }, { bbox } = view.frame;
      const zero = x.length ? toX(from.x) - cellOf(marks, x.length, row) : 0, pick = cellOf(marks, "pick", row);
      const move = (point) => {
        const across = from.x + point.x - start.x, down = from.y + point.y - start.y;
        const settings = [`${x.key}=${valueOn(x, toX(x.length ? across : within(across, bbox.left, bbox.right)) - zero)}`];
        send(y ? [`${y.key}=${valueOn(y, toY(down))}`, ...settings] : settings);
      };
      if (pick) send([pick]);
      if (kind === "scrubber") move(start);
      return { move };
    });
    return () => {
      const { sx, sy } = glyphOf(marks), { bbox } = view.frame, left = within(sx[row], bbox.left, bbox.right) - TARGET / 2;
      if (kind === "scrubber") put(element, 0, 0, view.bbox.width, view.bbox.height);
      else if (kind === "line") put(element, left, bbox.top, TARGET, bbox.height);
      else put(element, left, sy[row] - TARGET / 2, TARGET, TARGET);
    };
  }

  function carried({ marks, names, zones }, row) {
    const begin = (start) => {
      const { x_scale, y_scale } = view.frame;
      const boxes = zones.map(([left, right, top, bottom, sets]) => [...x_scale.v_compute([left, right]), ...y_scale.v_compute([top, bottom]), sets]);
      const zoneAt = ({ x, y }) => boxes.find(([left, right, top, bottom]) => left <= x && x <= right && top <= y && y <= bottom);
      let chip, outline;
      const move = (point) => {
        if (!chip && Math.hypot(point.x - start.x, point.y - start.y) < SLOP) return;
        outline ??= make(`border: 2px solid ${ink}; border-radius: 7px; background: ${ink}18`);
        chip ??= make(`font: 600 13px system-ui; padding: 3px 9px; border-radius: 12px; white-space: nowrap; color: #fff; background: #14508a`, "carried");
        chip.textContent = cellOf(marks, "label", row);
        chip.style.transform = `translate(calc(${point.x}px - 50%), ${point.y - 34}px)`;
        const [left, right, top, bottom] = zoneAt(point) ?? [];
        outline.hidden = left === undefined;
        put(outline, left, top, right - left, bottom - top);
      };
      const end = (point) => {
        if (point) send([cellOf(marks, "pick", row), ...(chip && zoneAt(point) ? [zoneAt(point)[4]] : [])]);
        chip?.remove();
        outline?.remove();
      };
      return { move, end };
    };
    // Names cover much of a phone's screen, so a finger on one may still scroll.
    const name = handle("name", "grab", "auto", begin), dot = handle("word", "grab", "none", begin);
    return () => {
      const { sx, sy, swidth, sheight, anchor_, x_offset, y_offset } = glyphOf(names), anchor = anchor_.get(row);
      put(name, sx[row] + x_offset.get(row) - anchor.x * swidth[row], sy[row] + y_offset.get(row) - anchor.y * sheight[row], swidth[row], sheight[row]);
      put(dot, sx[row] - TARGET / 2, sy[row] - TARGET / 2, TARGET, TARGET);
    };
  }

  function axisNames({ side, at, picks }) {
    const upright = side === "left";
    const element = handle("names", "pointer", "auto", () => ({
      end(point) {
        const away = at.map((place) => Math.abs(upright ? view.frame.y_scale.compute(place) - point.y : view.frame.x_scale.compute(place) - point.x));
        const least = Math.min(...away), pick = picks[away.indexOf(least)];
        if (point && pick && least < TARGET) send([pick]);
      },
    }));
    return () => {
      const { left, top, bottom, width, height } = view.frame.bbox;
      upright ? put(element, 0, top, left, height) : put(element, left, bottom, width, view.bbox.height - bottom);
    };
  }

  const placers = tags.map(() => []);
  function place() {
    if (!layer.isConnected) view.shadow_el.append(layer);
    tags.forEach((tag, at) => {
      const rows = tag.marks ? (glyphOf(tag.marks).sx?.length ?? 0) : 1, own = placers[at];
      while (own.length < rows) own.push(({ carry: carried, names: axisNames }[tag.kind] ?? slider)(tag, own.length));
      for (const placer of own) placer();
    });
  }
  view.repainted.connect(place);
}
