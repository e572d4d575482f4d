// A thread that kills its own process if that uses too much memory, or its parent is gone. The main thread
// may be too busy to notice either.
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";

const WATCH_EVERY_MS = 20;

/**
 * For a child process whose first argument is its parent's id: the parent may have died before the child
 * could ask. Returns a function that changes the limit.
 */
export function startWatchdog(maxBytes: number): (maxBytes: number) => void {
  const thread = new Worker(new URL(import.meta.url), {
    workerData: { parent: Number(process.argv[2]), maxBytes },
  });
  thread.unref();
  return (bytes) => thread.postMessage(bytes);
}

if (!isMainThread) {
  const watched: { parent: number; maxBytes: number } = workerData;
  parentPort?.on("message", (maxBytes: number) => Object.assign(watched, { maxBytes }));
  setInterval(() => {
    const isOrphan = process.ppid !== watched.parent;
    if (isOrphan || process.memoryUsage.rss() > watched.maxBytes) process.kill(process.pid, "SIGKILL");
  }, WATCH_EVERY_MS);
}
