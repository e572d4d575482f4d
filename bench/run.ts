// `npm run bench [-- PART...]` prints the tables of docs/performance.md, and exits 1 on a miss.
import { cpus } from "node:os";
import { digest } from "./digest.js";
import { soak, storage, tools } from "./growth.js";
import { farBurst, farCrowd } from "./postgres.js";
import { format, HEADER, isMet, type Row } from "./report.js";
import { BUDGETS } from "./strangers/budgets.js";
import { FAIRNESS } from "./strangers/fairness.js";
import { overload } from "./strangers/overload.js";
import { TENFOLD } from "./strangers/tenfold.js";
import { burst, latency, start } from "./versus.js";

type Part = () => Promise<Row[]>;
interface Group {
  [name: string]: Part | Group;
}

const ALL: Group = {
  latency,
  burst,
  start,
  tools,
  storage,
  digest,
  strangers: {
    budgets: BUDGETS,
    fairness: FAIRNESS,
    overload,
    growth: TENFOLD,
    postgres: { burst: farBurst, crowd: farCrowd },
  },
  soak,
};

function partsOf(group: Group, above: string[] = []): { path: string[]; measure: Part }[] {
  return Object.entries(group).flatMap(([name, entry]) =>
    typeof entry === "function"
      ? [{ path: [...above, name], measure: entry }]
      : partsOf(entry, [...above, name]),
  );
}

/** A group's name stands for all its parts, and `strangers/` may be left out. */
function isNamed(path: string[], name: string) {
  return [name, `strangers/${name}`].some((start) => `${path.join("/")}/`.startsWith(`${start}/`));
}

const parts = partsOf(ALL);
const wanted = process.argv.slice(2);
if (wanted.some((name) => !parts.some(({ path }) => isNamed(path, name)))) {
  console.error(`The parts are: ${parts.map(({ path }) => path.join("/")).join(", ")}`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}\n\n${HEADER}`);
for (const { path, measure } of parts) {
  if (wanted.length > 0 && !wanted.some((name) => isNamed(path, name))) continue;
  try {
    for (const row of await measure()) {
      console.log(format(row));
      if (!isMet(row)) process.exitCode = 1;
    }
  } catch (error) {
    console.log(`| ${path.join("/")} | | | | did not finish, **missed** | |`);
    console.error(error);
    process.exitCode = 1;
  }
}
