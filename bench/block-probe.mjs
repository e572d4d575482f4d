// Preloaded beside probe.mjs. It keeps the longest gap between two ticks, and the CPU time spent in one.
const TICK_MS = 20;

function clocks() {
  const { user, system } = process.cpuUsage();
  return { ms: performance.now(), cpuMs: (user + system) / 1000 };
}

let last = clocks();
let longest = { ms: 0, cpuMs: 0 };

function tick() {
  const next = clocks();
  const ms = next.ms - last.ms;
  // The process's CPU time includes its other threads.
  const cpuMs = Math.min(ms, next.cpuMs - last.cpuMs);
  longest = { ms: Math.max(longest.ms, ms), cpuMs: Math.max(longest.cpuMs, cpuMs) };
  last = next;
}
setInterval(tick, TICK_MS).unref();

globalThis.takeLongestBlock = () => {
  tick();
  const taken = longest;
  longest = { ms: 0, cpuMs: 0 };
  return taken;
};
