import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { run } from "../support/program.js";

test("the demo shows the help desk's loop and the tools with no keys, and ends by itself", async () => {
  const { code, stdout, stderr } = await run([], {
    cwd: fileURLToPath(new URL("../..", import.meta.url)),
    env: { TMPDIR: process.env.TMPDIR, VITEST: process.env.VITEST },
    nodeArguments: ["--import", "tsx"],
    main: "test/demo.ts",
  });
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  const scenes = [
    /model in this demo is scripted/,
    /club: 2 document/,
    /This is a help desk/,
    /每天五元。\s+来源：.*\/lockers\/#fees/,
    /已把你的问题转给工作人员.*@Support.*Mei needs a person.*> Can a locker be rented/s,
    /Sam（译文）.*每月 80 元/s,
    /Kept as.*> Yes, for 80 yuan/s,
    /Sources: staff answer.*👍 Thank you/s,
    /2 of 4 questions.*1× Is there parking/s,
    /= 126.*Doctor's appointment/s,
  ];
  const shown = stdout.split("\n── ");
  expect(shown).toEqual(scenes.map((scene) => expect.stringMatching(scene)));
});
