// How many requests may be under way. Near the server it is one, so the newest value always wins.
// Over a slow line a drag sends more, spaced as closely as the server and this page can keep up with.

const MOST_AT_ONCE = 10;
const pace = {
  delays: [0], // the latest round trips, less the server's own time, in milliseconds
  cycle: 30, // for the server to answer a move and the page to paint it
  sent: 0,
  room: () => Math.min(MOST_AT_ONCE, 1 + Math.round(Math.min(...pace.delays) / pace.cycle)),
  wait: () => pace.sent + pace.cycle - performance.now(),
  learnDelay(delay) {
    pace.delays = [...pace.delays.filter(Boolean).slice(-5), delay];
  },
  learnCycle(cycle) {
    pace.cycle += (Math.max(cycle, 16) - pace.cycle) / 4;
  },
};
