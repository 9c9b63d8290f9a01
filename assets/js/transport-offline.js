// Requests are answered from the frames that app/article/offline.py precomputed. This only looks them up.

function connect(boot) {
  Bokeh.set_log_level("warn");
  const { grid, scales } = boot;
  const unpacked = Promise.resolve().then(() =>
    new Response(new Blob([bytesOf(boot.packed)]).stream().pipeThrough(new DecompressionStream("gzip"))).json(),
  );
  const settings = offlineState(boot), { row } = settings, notes = showAlone(boot);

  function lookUp(part, pool, values) {
    const at = (latency) =>
      part.rows[
        part.axes.reduce((index, key) => {
          const timed = key === "latency" || key === "pauses", axis = grid[timed ? "latency" : key];
          return index * axis.length + axis.indexOf(timed ? latency : values[key]);
        }, 0)
      ];
    const frame = {}, count = values.pauses.length;
    part.cells.forEach(([name, column], cell) => {
      let value = pool[at(values.pauses[row(values)])[cell]];
      if (part.axes.includes("pauses")) {
        // Each position's rows come from the frame in which every pause equals its own.
        const numeric = typeof value === "string";
        const rows = values.pauses.flatMap((pause, k) => {
          const whole = decode(pool[at(pause)[cell]]), size = whole.length / count;
          return [...whole.slice(k * size, (k + 1) * size)];
        });
        value = numeric ? Float64Array.from(rows) : rows;
      }
      frame[name] = column ? { ...frame[name], [column]: value } : value;
    });
    return frame;
  }

  function ghosts(figure, pool) {
    const { state, pinned } = settings;
    if (state.pin === "saved") return figure.pinned ? [figure.pinned] : [];
    const frames = figure.parts.map((part) => Object.entries(lookUp(part, pool, pinned ?? state)));
    const shown = (columns) => (state.pin ? columns : Object.fromEntries(Object.keys(columns).map((key) => [key, ""])));
    return frames.flat().filter(([name]) => figure.ghosts.includes(name.split(":")[0])).map(([name, columns]) => ({ [`ghost ${name}`]: shown(columns) }));
  }

  function pinText() {
    const { state, pinned } = settings;
    if (!state.pin || state.pin === "saved") return state.pin && boot.shown.pin;
    const word = all("select[data-key=word] option").find((option) => option.value === pinned.word);
    const told = [`ρ = ${pinned.rho}`, `τ = ${scales[pinned.rho][pinned.tau] ?? pinned.tau}`, word && `“${word.text}”`, pinned.r !== boot.values.r && `r = ${pinned.r}`];
    return boot.pinned.replace("{settings}", () => [...told, pinned.pauses[row(pinned)] && `δ = ${pinned.pauses[row(pinned)]} s`].filter(Boolean).join(", "));
  }

  const transport = async (request) => {
    const { figures, exercises, pool } = await unpacked;
    for (const pair of request.set) settings.change(...pair);
    const { state, pinned } = settings, number = request.action?.name.split(".")[1], exercise = exercises[number - 1];
    const frames = (n) => [...figures[n].parts.map((part) => lookUp(part, pool, state)), ...(state.pin || pinned ? ghosts(figures[n], pool) : [])];
    return {
      values: { ...state, latency: state.pauses[row(state)] },
      shown: { tau: scales[state.rho][state.tau] ?? state.tau, pin: pinText() },
      query: settings.query(),
      notes: notes.splice(0),
      text: exercise && {
        [`exercise-${number}-guess`]: exercise.guesses[request.action.guess ?? ""],
        [`exercise-${number}-goal`]: lookUp(exercise, pool, state).goal,
      },
      drawings: Object.fromEntries(request.mount.map((n) => [n, figures[n].drawing])),
      frames: Object.fromEntries(request.want.map((n) => [n, frames(n)])),
      ahead: request.ahead?.values.map((value) => {
        const { figure, key } = request.ahead, moving = figures[figure].parts.filter((part) => part.axes.includes(key));
        return moving.map((part) => lookUp(part, pool, { ...state, [key]: value }));
      }),
    };
  };
  return Object.assign(transport, { opening: location.search });
}
