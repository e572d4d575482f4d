import { writeFileSync } from "node:fs";
import { join } from "node:path";
import iconv from "iconv-lite";
import { expect, it } from "vitest";
import { readCases } from "../../../src/cli/eval/cases.js";
import { judge } from "../../../src/cli/eval/judge.js";
import { scratchFolder } from "../../support/folder.js";

function read(content: string | Uint8Array) {
  const path = join(scratchFolder(), "questions");
  writeFileSync(path, content);
  return readCases(path);
}

const ASKED = "请问储物柜每天多少钱, 在哪里付款？";
const CSV = `question,source,words,uncovered\n"${ASKED}",lockers.md,五|5;前台,\nAny parking?,,,yes\n`;
const OBJECTS = [
  { question: ASKED, source: "lockers.md", words: ["五|5", "前台"], uncovered: null },
  { Q: "Any parking?", uncovered: true },
];

it.each([
  ["Excel's UTF-8", `\uFEFF${CSV.replaceAll("\n", "\r\n")}`],
  ["GBK", iconv.encode(CSV, "gbk")],
  [
    "UTF-16 with tabs",
    iconv.encode(
      `\uFEFFQuestion\tSOURCE\tKey words\tNot covered\n${ASKED}\tlockers.md\t五|5，前台\t否\nAny parking?\t\t\tx`,
      "utf16le",
    ),
  ],
  [
    "semicolons under a title",
    `sep=;\nOur questions\n\n問題;來源;關鍵字;未涵蓋\n${ASKED};lockers.md;"五|5;前台"\n;;;\n\nAny parking?;-;-;是\n`,
  ],
  ["JSON Lines", `${OBJECTS.map((one) => JSON.stringify(one)).join("\r\n\r\n")}\n`],
  ["a JSON array", JSON.stringify(OBJECTS, null, 2)],
  ["an array in an object", JSON.stringify({ questions: OBJECTS })],
])("reads %s", (_, content) => {
  expect(read(content).cases).toMatchObject([
    { question: ASKED, sources: ["lockers.md"], words: [["五", "5"], ["前台"]], isUncovered: false },
    { question: "Any parking?", sources: [], words: [], isUncovered: true },
  ]);
});

it("keeps a number whole, counts lines through a cell of several, and names the columns that it skips", () => {
  const { cases, ignored } = read('id,question,words\n1,"Price?\nIn yuan","1,000, a year"\n\n2,Next?,x');
  expect(cases).toMatchObject([{ line: 2, words: [["1,000"], ["a year"]] }, { line: 5 }]);
  expect(ignored).toEqual(["id"]);
});

it.each([
  ["", /no questions/],
  ["How much?,lockers.md", /Line 1: a header/],
  ["question,words\nA?,a\nHello, how much?,five", /Line 3: there are more cells/],
  ['question,words\n"How much?,five\n"Where?",desk\n', /Line 2: a quotation mark/],
  ['question,words\nA?,a\n"How much?,five\n', /Line 3: a quotation mark/],
  ["question,words\n\nHow much?,", /Line 3: give the source/],
  ["question,words\n,five", /Line 2: the question is missing/],
  ["question,words\n??????,five", /Line 2: characters were lost/],
  ["question,words,uncovered\nA?,a,yes", /Line 2: .*neither/],
  ["question,uncovered\nA?,maybe", /Line 2: .*"maybe"/],
  ["question,link,file\nA?,a,b", /Line 2: two columns give source/],
  ['{"q":"A?","words":"a"}\n{"q":"B?",', /Line 2: .*not valid JSON/],
  ['{"q":"A?","words":{"all":"a"}}', /Line 1: words must be text/],
  ['[\n{"q":"A?","words":"a"}\n{"q":"B?"}]', /Line 3: .*not valid JSON/],
  [`question,words\n${"A?,a\n".repeat(2001)}`, /more than 2000/],
])("refuses wrong file %#", (content, error) => {
  expect(() => read(content)).toThrow(error);
});

const CITED = [
  { title: "Lockers › Fees", link: "https://docs.example.com/%E6%9F%9C/#fees", file: "guide/lockers.md" },
];

it.each([
  ["ＦＩＶＥ|5", "It is **Five** yuan.", "", "right"],
  ["7天;發票", "7 天内可以申请发票。", "", "right"],
  ["1000", "It costs 1,000.", "guide\\Lockers.md", "right"],
  ["day", "Seven days.", "docs.example.com/柜/", "right"],
  ["c++", "Use C++.", "other.md|fees", "right"],
  ["7", "It takes 17 days, or 7.5.", "", "wrong"],
  ["day", "Come today.", "", "wrong"],
  ["five;desk", "Five yuan.", "", "wrong"],
  ["five", "Five yuan.", "parking.md", "wrong"],
])("judges %s in %s from %s as %s", (words, answer, source, verdict) => {
  const [one] = read(JSON.stringify({ question: "How much?", words, source })).cases;
  expect(one && judge(one, { outcome: "answered", answer, cited: CITED }).verdict).toBe(verdict);
});
