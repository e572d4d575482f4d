// Preloaded into a measured process. On SIGUSR2 it reports its own CPU time and memory.
process.on("SIGUSR2", () => {
  const { user, system } = process.cpuUsage();
  const { rss } = process.memoryUsage();
  globalThis.gc?.();
  const sample = {
    cpuMs: (user + system) / 1000,
    rssMb: rss / 2 ** 20,
    peakMb: process.resourceUsage().maxRSS / 2 ** 10,
    heapMb: process.memoryUsage().heapUsed / 2 ** 20,
    block: globalThis.takeLongestBlock?.(),
  };
  process.stderr.write(`probe ${JSON.stringify(sample)}\n`);
});
