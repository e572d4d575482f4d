// The CPU time and memory of processes and their descendants, sampled from Linux's /proc.
import { readFileSync } from "node:fs";

const SAMPLE_EVERY_MS = 50;
const MS_PER_TICK = 10;

/** Empty once the process has ended. */
function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    return "";
  }
}

function treeOf(pid: number): number[] {
  const children = read(pid, `task/${pid}/children`).split(" ").filter(Boolean).map(Number);
  return [pid, ...children.flatMap(treeOf)];
}

function cpuMsOf(pid: number): number {
  const [user = 0, system = 0] = read(pid, "stat").split(") ")[1]?.split(" ").slice(11, 13).map(Number) ?? [];
  return (user + system) * MS_PER_TICK;
}

/** The pages of Node's own program are shared, so they count once. */
function bytesOf(pids: number[]): number {
  const statuses = pids.map((pid) => read(pid, "status"));
  const sizes = (field: RegExp) => statuses.map((status) => Number(field.exec(status)?.[1] ?? 0) * 1024);
  return sizes(/RssAnon:\s*(\d+)/).reduce((a, b) => a + b, Math.max(0, ...sizes(/RssFile:\s*(\d+)/)));
}

/** Watches until `end`. Processes may be added to `roots` meanwhile. */
export function watchTrees(roots: number[]) {
  const before = new Map(roots.flatMap(treeOf).map((pid) => [pid, cpuMsOf(pid)]));
  const cpuMs = new Map<number, number>();
  let peakBytes = 0;
  const sample = () => {
    const pids = roots.flatMap(treeOf);
    for (const pid of pids) cpuMs.set(pid, Math.max(cpuMs.get(pid) ?? 0, cpuMsOf(pid)));
    peakBytes = Math.max(peakBytes, bytesOf(pids));
  };
  const timer = setInterval(sample, SAMPLE_EVERY_MS).unref();
  return {
    end() {
      clearInterval(timer);
      sample();
      const spent = [...cpuMs].map(([pid, ms]) => ms - (before.get(pid) ?? 0));
      return { cpuMs: spent.reduce((a, b) => a + b, 0), peakBytes };
    },
  };
}
