// `npm run bench [-- PART...]` prints the table of docs/performance.md, and exits 1 on a miss.
import { cpus } from "node:os";
import { soak, storage, tools } from "./growth.js";
import { postgres } from "./postgres.js";
import { format, HEADER, isMet } from "./report.js";
import { burst, latency, start } from "./versus.js";

const PARTS = Object.entries({ latency, burst, start, tools, storage, postgres, soak });
const wanted = process.argv.slice(2);
if (wanted.some((name) => !PARTS.some(([part]) => part === name))) {
  console.error(`The parts are: ${PARTS.map(([name]) => name).join(", ")}`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}\n\n${HEADER}`);
for (const [name, measure] of PARTS) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  for (const row of await measure()) {
    console.log(format(row));
    if (!isMet(row)) process.exitCode = 1;
  }
}
