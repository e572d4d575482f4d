import fc from "fast-check";
import { expect, it } from "vitest";
import { ToolError } from "../../../src/base/errors.js";
import { calculate } from "../../../src/features/calculator/feature.js";
import { toolContext } from "../../support/tool-context.js";

const run = async (expression: string) => (await calculate.run({ expression }, toolContext())).content;

it.each(
  Object.entries({
    "15 * 8 + 6": "126",
    "0.1+0.2": "0.3",
    "（3＋4）×2": "14",
    "2^100": "1267650600228229401496703205376",
    "2**3**2": "512",
    "-2^2 + 2^-2": "-3.75",
    "2³ ÷ 4 =": "2",
    "2(3+4) x 2": "28",
    "1/1024": "0.0009765625",
    "25!": "15511210043330985984000000",
    "1,234,567.5 + 1": "1234568.5",
    "max(1,234) + min(5,6) + sqrt(10,000)": "339",
    "1.5万 + 2萬": "35000 (3.5万)",
    "1億2000萬": "120000000 (1.2亿)",
    "3千5百万": "35000000 (3500万)",
    "1.2万亿": "1200000000000 (12000亿)",
    "1万5 + 1万零5": "25005 (2.5005万)",
    "80 * 15%": "12",
    "15% of 80": "12",
    "200 + 10%": "220",
    "100% - 10% - 5%": "0.85",
    "1000 * (1 + 5%)^2": "1102.5",
    "10 % 3": "1",
    "10 % -3": "-2",
    "10% - 3": "-2.9",
    "10^999 mod 7": "6",
    "√16 + cbrt(-27) + log(1000) + log(8, 2)": "7",
    "round(2/3, 2) + round(1.005, 2) + round(1250, -2)": "1301.68",
    "floor(1/3*3)": "1",
    "avg(1, 2, 6)": "3",
  }),
)("%s is exactly %s", async (expression, result) => {
  expect(await run(expression)).toBe(result);
});

it.each(
  Object.entries({
    "1/3": "0.333333333333333333333333333333",
    "sqrt(2)": "1.41421356237309504880168872421",
    "sqrt(2)^2 - 2": "0",
    "2π": "6.28318530717958647692528676656",
    "sin(pi)": "0",
    "sin(30°)": "0.5",
    "degrees(atan(1))": "45",
    "ln(e)": "1",
  }),
)("%s is about %s", async (expression, result) => {
  expect(await run(expression)).toBe(`${result} (rounded to 30 significant digits)`);
});

it.each([
  ["9**9**9", "in size"],
  ["1e999999999 % 7", "in size"],
  ["1e-99999999999999999999", "in size"],
  ["0.1^99999", "in size"],
  ["99999!", "in size"],
  ["sin(1e900)", "in size"],
  ["1/0", "zero"],
  ["sqrt(-1)", "not a real"],
  ["tan(90°)", "undefined"],
  ["max(1,000, 2)", "thousands"],
  ["1,5 + 1", '",5 + 1"'],
  ["1 2", "an operator"],
  ["(1", '")"'],
  ["", "a number"],
  ["constructor(1)", "not known"],
  ["pow(2)", "takes 2"],
  ["(".repeat(200), "nests"],
  ["1+".repeat(600), "1000 characters"],
  [`${"ln(2)+".repeat(51)}1`, "50 functions"],
])("refuses case %#", async (expression, reason) => {
  const error = await run(expression).catch((error) => error);
  expect(error).toBeInstanceOf(ToolError);
  expect(error.message).toContain(reason);
});

it("agrees with BigInt", async () => {
  await fc.assert(
    fc.asyncProperty(fc.bigInt(), fc.bigInt(), fc.bigInt(), async (a, b, c) => {
      expect(await run(`${a} - ${b} * (${c})^3`)).toBe(String(a - b * c ** 3n));
    }),
  );
});

it("answers or refuses whatever it is given", async () => {
  const names = ["sin", "tan", "asin", "acos", "atan", "ln", "exp", "sqrt", "cbrt", "floor", "factorial"];
  const { expression } = fc.letrec<{ expression: string }>((tie) => ({
    expression: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom("0", "1", "-1", "7", "0.5", "1e999", "1e-999", "1e14", "pi", "3万", "5%"),
      fc.tuple(fc.constantFrom(...names), tie("expression")).map(([name, x]) => `${name}(${x})`),
      fc
        .tuple(tie("expression"), fc.constantFrom(..."+-*/^%"), tie("expression"))
        .map((all) => `(${all.join(" ")})`),
      fc
        .tuple(fc.constantFrom("log", "root", "round"), tie("expression"), tie("expression"))
        .map(([name, x, y]) => `${name}(${x}, ${y})`),
    ),
  }));
  await fc.assert(
    fc.asyncProperty(fc.oneof(expression, fc.string()), async (text) => {
      const result = await run(text).catch((error) => error);
      expect(result instanceof ToolError || /^-?\d/.test(result)).toBe(true);
    }),
    { numRuns: 400 },
  );
});
