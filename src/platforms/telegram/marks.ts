// Where CommonMark misreads what models write: Chinese without spaces, arithmetic and formulas.
import type { TokenizerExtension, Tokens } from "marked";

/** CommonMark wants a space after `**注意：**` and around bold code, which Chinese does not write. */
const TIGHT_BOLD: TokenizerExtension = {
  name: "strong",
  level: "inline",
  tokenizer(source: string): Tokens.Generic | undefined {
    const [raw, text] =
      /^\*\*(?!\s)((?:[^*`\n]|`[^`\n]+`|(?<=\w)\*(?=\w))+)(?<![\s\\])\*\*(?!\*)/.exec(source) ?? [];
    return raw && text ? { type: "strong", raw, tokens: this.lexer.inlineTokens(text) } : undefined;
  },
};

/** One dollar sign opens a formula as in Pandoc, which tells it from a price by spaces and a digit after it. */
const FORMULA = /^\$\$[^$`]{1,1000}\$\$|^\$(?=\S)[^$`\n\p{sc=Han}]{1,200}(?<=[^\s*~])\$(?!\d)/u;

const FORMULAS: TokenizerExtension = {
  name: "formula",
  level: "inline",
  start: (source) => source.match(/\$/)?.index,
  tokenizer(source: string): Tokens.Generic | undefined {
    const raw = FORMULA.exec(source)?.[0];
    return raw ? { type: "formula", raw } : undefined;
  },
};

/** Characters that look like Markdown but are literal text, by what precedes and follows them. */
const SIGNS: readonly [before: RegExp, sign: RegExp][] = [
  // 3*4, (a+b)*c, 5米*4米
  [/[A-Za-z\d)\]%²³]$/, /^\*(?=[\p{L}\p{N}(-])/u],
  [/[\p{L}）]$/u, /^\*(?=[\d(（])/],
  // 长*宽*高, and 单价*数量 in an equation
  [/\p{L}$/u, /^\*(?=\p{L}\*\p{L}|\p{L}[\p{L}\d *]{0,40}[=＝])/u],
  [/([=＝][\p{L}\d *]*|\p{L}\*)\p{L}$/u, /^\*(?=\p{L})/u],
  // 2**10, x**2
  [/(\d|\b[A-Za-z]|\))$/, /^\*\*(?=\d+(?![\d.]*\p{L}*\*\*(?!\d))|[a-z]\b(?!\*\*))/u],
  // -_-, ^_^
  [/[=^>;@+-]$/, /^_+(?=[=^<;@+-])/],
  // me\.ssh, though 1\. keeps a list from starting
  [/\D$/, /^\\(?=\.)/],
  // A backtick with no partner on its line, as in a face
  [/(^|[^`])$/, /^`(?![^`\n]*`)/],
  // *.ts, __init__
  [/$/, /^\*(?=\.\w)|^__[a-z]+__/],
];

const LITERAL_SIGNS: TokenizerExtension = {
  name: "sign",
  level: "inline",
  tokenizer(source: string, earlier): Tokens.Generic | undefined {
    if (!/^[*_\\`]/.test(source)) return undefined;
    const before = earlier
      .slice(-3)
      .map(({ raw }) => raw.slice(-40))
      .join("");
    const raw = SIGNS.find(([left, sign]) => left.test(before) && sign.test(source))?.[1].exec(source)?.[0];
    return raw ? { type: "sign", raw } : undefined;
  },
};

/** To Markdown and to Telegram, a bare address runs on to the next space. */
const ADDRESS_IN_CHINESE: TokenizerExtension = {
  name: "address",
  level: "inline",
  tokenizer(source: string): Tokens.Generic | undefined {
    const raw =
      /^(?:https?:\/\/|www\.)[^\s<`]{1,2000}?(?=[，。、；：！？（）「」『』【】《》“”…`\ufdd0-\ufdd3]|\*\*)/i.exec(
        source,
      )?.[0];
    return raw && !this.lexer.state.inLink ? { type: "address", raw: withoutClosingSigns(raw) } : undefined;
  },
};

/** The sentence's own full stop or closing bracket is no part of an address. */
function withoutClosingSigns(address: string): string {
  const bare = address.replace(/[.,;:!?]{1,5}$/, "");
  return bare.split(")").length > bare.split("(").length ? bare.replace(/\)$/, "") : bare;
}

/** The last is tried first. */
export const MARKS = [TIGHT_BOLD, FORMULAS, LITERAL_SIGNS, ADDRESS_IN_CHINESE];
