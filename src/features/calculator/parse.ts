import { ToolError } from "../../base/errors.js";
export type Operator = "+" | "-" | "*" | "/" | "mod" | "^";

export type Expression =
  /** Digits and Chinese units as written: "1.5e3", "1亿2000万". */
  | { kind: "number"; text: string }
  | { kind: "constant"; name: string }
  | { kind: "call"; name: string; operands: Expression[] }
  | { kind: "negate" | "percent"; operand: Expression }
  | { kind: "binary"; operator: Operator; left: Expression; right: Expression };

const MAX_LENGTH = 1000;
const MAX_DEPTH = 100;

const PLAIN = String.raw`(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?`;
const GROUPED = String.raw`[1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d*)?`;
const withUnits = (digits: string): RegExp =>
  new RegExp(`^(?:(?:${digits}) ?[十百千万亿]+零?)+(?:${digits})?|^(?:${digits})`);
const NUMBER = withUnits(`${GROUPED}|${PLAIN}`);
const NUMBER_IN_LIST = withUnits(PLAIN);

/** In these functions a comma separates arguments rather than thousands. */
const TAKES_LIST = /^(min|max|sum|avg|mean|round|log|pow|mod|root)$/;

const SPELLINGS: [RegExp, string][] = [
  [/\*\*/g, "^"],
  [/[×✕·⋅∗]|(?<=[\d)] ?)x(?= ?[\d(])/g, "*"],
  [/[÷⁄∕]/g, "/"],
  [/[−–—]/g, "-"],
  [/[[{【]/g, "("],
  [/[\]}】]/g, ")"],
  [/萬/g, "万"],
  [/億/g, "亿"],
  [/π/g, " pi "],
  [/\bmath\./g, ""],
  [/=[ ?]*$/, ""],
];

function normalize(text: string): string {
  // NFKC turns full-width signs into ASCII, but would also turn 2³ into 23.
  const ascii = text
    .replace(/[⁻⁰¹²³⁴-⁹]+/g, "^($&)")
    .replace(/[¼-¾⅐-⅞]/g, " ($&)")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\s+/g, " ");
  return SPELLINGS.reduce((result, [from, to]) => result.replace(from, to), ascii).trim();
}

export function parse(text: string): Expression {
  if (text.length > MAX_LENGTH) throw new ToolError(`An expression has at most ${MAX_LENGTH} characters.`);
  return new Parser(normalize(text)).whole();
}

/** Recursive descent, one method for each level of precedence, loosest first. */
class Parser {
  private rest: string;
  private depth = 0;
  private inList = false;

  constructor(private readonly source: string) {
    this.rest = source;
  }

  whole(): Expression {
    const expression = this.sum();
    if (this.rest.trim() !== "") this.fail("an operator");
    return expression;
  }

  private sum(): Expression {
    let left = this.product();
    for (let sign = this.take(/^[+-]/); sign; sign = this.take(/^[+-]/)) {
      left = { kind: "binary", operator: sign === "+" ? "+" : "-", left, right: this.product() };
    }
    return left;
  }

  private product(): Expression {
    let left = this.signed();
    for (let operator = this.productOperator(); operator; operator = this.productOperator()) {
      left = { kind: "binary", operator, left, right: this.signed() };
    }
    return left;
  }

  private productOperator(): Operator | undefined {
    if (this.take(/^(\*|of\b)/)) return "*";
    if (this.take(/^\//)) return "/";
    if (this.take(/^(%|mod(?![a-z]))/)) return "mod";
    // 2(3 + 4) and 2pi
    return /^ *[(√a-z]/.test(this.rest) ? "*" : undefined;
  }

  private signed(): Expression {
    if (++this.depth > MAX_DEPTH) throw new ToolError(`An expression nests at most ${MAX_DEPTH} deep.`);
    const sign = this.take(/^[+-]/);
    const operand = sign ? this.signed() : this.power();
    this.depth--;
    return sign === "-" ? { kind: "negate", operand } : operand;
  }

  private power(): Expression {
    const left = this.suffixed();
    return this.take(/^\^/) ? { kind: "binary", operator: "^", left, right: this.signed() } : left;
  }

  private suffixed(): Expression {
    let operand = this.atom();
    if (this.take(/^!/)) operand = { kind: "call", name: "factorial", operands: [operand] };
    if (this.take(/^(°|deg(rees?)?\b)/)) operand = { kind: "call", name: "radians", operands: [operand] };
    // "%" before an operand is modulo. So is "10 % -3", but not "10% - 3".
    const isModulo = /^ *% *(?!of\b|mod\b)[\d.(√a-z]|^ +% *[+-]\S/.test(this.rest);
    return !isModulo && this.take(/^%/) ? { kind: "percent", operand } : operand;
  }

  private atom(): Expression {
    const number = this.number();
    if (number) return { kind: "number", text: number.replace(/[, ]/g, "") };
    if (this.take(/^√/)) return { kind: "call", name: "sqrt", operands: [this.atom()] };
    const name = this.take(/^[a-z]+\d*/);
    if (!this.take(/^\(/)) return name ? { kind: "constant", name } : this.fail("a number");

    const outer = this.inList;
    this.inList = TAKES_LIST.test(name ?? "");
    const first = this.sum();
    const operands = [first];
    while (name && this.take(/^[,;、]/)) operands.push(this.sum());
    this.inList = outer;
    if (!this.take(/^\)/)) this.fail('")"');
    return name ? { kind: "call", name, operands } : first;
  }

  private number(): string | undefined {
    if (!this.inList) return this.take(NUMBER);
    const grouped = NUMBER.exec(this.rest.trimStart())?.[0] ?? "";
    if (grouped.includes(",0") || (grouped.includes(",") && /, |;/.test(this.source))) {
      throw new ToolError(`"${grouped}" could be one argument or several. Leave out thousands separators.`);
    }
    return this.take(NUMBER_IN_LIST);
  }

  private take(pattern: RegExp): string | undefined {
    const rest = this.rest.trimStart();
    const found = pattern.exec(rest)?.[0];
    if (found) this.rest = rest.slice(found.length);
    return found;
  }

  private fail(expected: string): never {
    const found = [...this.rest.trim()].slice(0, 12).join("");
    throw new ToolError(`Expected ${expected} but found ${found ? `"${found}"` : "the end"}.`);
  }
}
