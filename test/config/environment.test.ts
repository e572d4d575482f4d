import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { editEnvFile, readEnvLines } from "../../src/config/env-file.js";
import { readEnvironment } from "../../src/config/environment.js";
import { encode } from "../support/encode.js";
import { scratchFolder } from "../support/folder.js";

function read(content: string | Buffer, processVariables = {}) {
  const path = join(scratchFolder(), ".env");
  writeFileSync(path, content);
  return readEnvironment(path, processVariables);
}

const PROMPT = "你是一个乐于助人的助手，请用中文回答问题。";
const CLEAN = `DISCORD_TOKEN=abc.def\n# a comment\n\nSYSTEM_PROMPT=${PROMPT}\n`;
const eachLine = (form: string) => CLEAN.replace(/^(\w+)=(.*)$/gm, form);

test.each<[string, string | Buffer]>([
  ["a BOM and CRLF", `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`],
  ["CR alone", CLEAN.replaceAll("\n", "\r")],
  ["no last line break", CLEAN.trimEnd()],
  ["UTF-16 from PowerShell", encode(`\uFEFF${CLEAN}`, "utf-16le")],
  ["big-endian UTF-16", encode(`\uFEFF${CLEAN}`, "utf-16be")],
  ["UTF-16 without a BOM", encode(CLEAN, "utf-16le")],
  ["GBK", encode(CLEAN, "gbk")],
  ...[
    '$1="$2"',
    "$1='$2'",
    "$1=“$2”",
    "export $1=$2",
    "set $1=$2",
    '$$env:$1 = "$2"',
    "  $1 =\t$2 \u00a0",
    "$1\u3000＝\u3000$2",
    "$1: $2",
    "$1=$2 # why",
    '$1="$2"# why',
    "$1=\n$1=$2\n$1=",
    "; old\n// older\n$1=$2",
  ].map((form): [string, string] => [JSON.stringify(form), eachLine(form)]),
])("a file with %s reads like a clean one", (_, content) => {
  expect(read(content)).toEqual({
    variables: { DISCORD_TOKEN: "abc.def", SYSTEM_PROMPT: PROMPT },
    inFile: ["DISCORD_TOKEN", "SYSTEM_PROMPT"],
    faults: [],
    warnings: [],
  });
});

test.each([
  ["A=pass#word", "pass#word"],
  ["A= # nothing", undefined],
  ['A="one\ntwo # three"', "one\ntwo # three"],
  ['A="one\\ntwo \\"three\\""', 'one\ntwo "three"'],
  ['A="You are "Bob" today"', 'You are "Bob" today'],
  ['A="Hi" is a greeting', '"Hi" is a greeting'],
  ["A=It's $5", "It's $5"],
  ['A="C:\\new\\data\\"\nB="b"', "C:\\new\\data\\"],
  ["A=name=1/2", "name=1/2"],
])("%j has the value %j", (content, value) => {
  expect(read(content).variables.A).toBe(value);
});

test("no line vanishes, and none is quoted", () => {
  const { faults, warnings, variables } = read(
    ['A="two\nlines"', "BLOCKED_USERS hush", "hush", 'MODEL="hush', "B=1", "B=2", 'C="c"'].join("\n"),
  );
  expect(faults).toEqual([
    expect.stringMatching(/^Line 3 .* BLOCKED_USERS=value/),
    expect.stringMatching(/^Line 5 .* quote/),
  ]);
  expect(warnings).toEqual([
    expect.stringMatching(/^Line 4 .* ignored/),
    expect.stringMatching(/^Line 7 .* B again/),
  ]);
  expect(`${faults}${warnings}`).not.toContain("hush");
  expect(variables).toEqual({ A: "two\nlines", B: "2", C: "c" });
  expect(read("junk\n".repeat(500)).warnings).toHaveLength(11);
});

test("the environment wins over the file, unless it is empty", () => {
  const { variables } = read("A=file\nB=file\nHTTPS_PROXY=file", {
    A: "shell",
    B: " ",
    https_proxy: "shell",
  });
  expect(variables).toMatchObject({ A: "shell", B: "file", HTTPS_PROXY: "shell" });
});

test("a file that is missing, misnamed, a folder, binary or huge", () => {
  const path = join(scratchFolder(), ".env");
  expect(readEnvironment(path, {})).toMatchObject({ variables: {}, warnings: [] });
  writeFileSync(`${path}.txt`, CLEAN);
  expect(readEnvironment(path, {}).warnings).toEqual([expect.stringContaining("Rename")]);
  mkdirSync(path);
  expect(() => readEnvironment(path, {})).toThrow("cannot be read");
  expect(() => read(Buffer.from([0, 1, 2, 3, 4, 5, 6, 0, 0, 0, 1]))).toThrow("plain text");
  expect(() => read(encode("NAME=昊\nMODEL=x\n", "gbk"))).toThrow("Save it as UTF-8");
  expect(() => read("#".repeat(2 ** 20 + 1))).toThrow("1 MiB");
});

const awkward = fc.string({ unit: fc.constantFrom(..."ab字 #=\"'`\\n$“”\n") });

test("the lines are the whole file, whatever it holds", () => {
  fc.assert(
    fc.property(awkward, (text) => {
      expect(
        readEnvLines(`${text}\n`)
          .map(({ source }) => `${source}\n`)
          .join(""),
      ).toBe(`${text}\n`);
    }),
  );
});

test("an edit reads back, and leaves the other lines alone", () => {
  fc.assert(
    fc.property(awkward, (value) => {
      const lines = readEnvLines(
        editEnvFile('# top\nexport A="x\ny" # why\njunk\nB = "b"', { A: value, C: value }),
      );
      expect(lines).toMatchObject([
        { source: "# top" },
        { name: "A", value, comment: " # why" },
        { source: "junk" },
        { source: 'B = "b"' },
        { name: "C", value },
      ]);
    }),
  );
});
