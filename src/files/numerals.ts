// The ways in which lists count, for Word, PowerPoint and HTML. Intl only swaps digits: it has no 十一 or xiv.

type Numeral = (value: number) => string | undefined;

/** Past this, and past the end of a set of signs, a list counts in digits. */
const MAX_VALUE = 9999;
const LATIN = "abcdefghijklmnopqrstuvwxyz";
const HAN_DIGITS = "〇一二三四五六七八九";
const ROMAN = {
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
};
const CARDINALS =
  "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen Sixteen Seventeen Eighteen Nineteen";
const ORDINALS =
  "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth Thirteenth Fourteenth Fifteenth Sixteenth Seventeenth Eighteenth Nineteenth";
const TENS = "Twent Thirt Fort Fift Sixt Sevent Eight Ninet";

const chinese: Numeral = (value) => longhand(value, "零一二三四五六七八九", "十百千").replace(/^一十/, "十");
const chineseDigits: Numeral = digits(HAN_DIGITS);
/** Office goes on after z with aa, bb and cc, where a browser has aa, ab and ac. */
const repeatedLetters: Numeral = (value) => LATIN.charAt((value - 1) % 26).repeat(Math.ceil(value / 26));

const NUMERALS = {
  decimal: String,
  twoDigits: (value: number): string => String(value).padStart(2, "0"),
  fullWidth: digits("０１２３４５６７８９"),
  ordinal: (value: number): string =>
    value + (["th", "st", "nd", "rd"][Number(/(?<!1)\d$/.exec(`${value}`))] ?? "th"),
  cardinalWords: words(CARDINALS, "y"),
  ordinalWords: words(ORDINALS, "ieth"),
  lowerRoman: roman,
  upperRoman: upper(roman),
  lowerLetters: alphabetic(LATIN),
  upperLetters: upper(alphabetic(LATIN)),
  lowerRepeatedLetters: repeatedLetters,
  upperRepeatedLetters: upper(repeatedLetters),
  lowerGreek: alphabetic("αβγδεζηθικλμνξοπρστυφχψω"),
  chinese,
  chineseDigits,
  chineseBelowHundred: (value: number): string | undefined => (value < 100 ? chinese : chineseDigits)(value),
  simplifiedFinancial: (value: number): string => longhand(value, "零壹贰叁肆伍陆柒捌玖", "拾佰仟"),
  traditionalFinancial: (value: number): string => longhand(value, "零壹貳參肆伍陸柒捌玖", "拾佰仟"),
  japanese: (value: number): string => longhand(value, HAN_DIGITS, "十百千").replace(/〇|一(?=.)/g, ""),
  heavenlyStems: signs("甲乙丙丁戊己庚辛壬癸"),
  earthlyBranches: signs("子丑寅卯辰巳午未申酉戌亥"),
  circled: signs("①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"),
  blackCircled: signs("❶❷❸❹❺❻❼❽❾❿"),
  bracketed: signs("⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇"),
  dotted: signs("⒈⒉⒊⒋⒌⒍⒎⒏⒐⒑⒒⒓⒔⒕⒖⒗⒘⒙⒚⒛"),
  bracketedChinese: signs("㈠㈡㈢㈣㈤㈥㈦㈧㈨㈩"),
} satisfies Record<string, Numeral>;

export type NumeralStyle = keyof typeof NUMERALS;

export function numeral(value: number, style: NumeralStyle = "decimal"): string {
  return (value >= 1 && value <= MAX_VALUE && NUMERALS[style](value)) || String(value);
}

function upper(lower: Numeral): Numeral {
  return (value) => lower(value)?.toUpperCase();
}

function signs(all: string): Numeral {
  return (value) => all[value - 1];
}

function digits(all: string): Numeral {
  return (value) => String(value).replace(/\d/g, (digit) => all.charAt(Number(digit)));
}

function alphabetic(letters: string): Numeral {
  const spell = (value: number): string =>
    value === 0
      ? ""
      : spell(Math.floor((value - 1) / letters.length)) + letters[(value - 1) % letters.length];
  return spell;
}

function roman(value: number): string {
  const largest = Object.entries(ROMAN).find(([, worth]) => worth <= value);
  return largest ? largest[0] + roman(value - largest[1]) : "";
}

/** Each digit with its unit, and one zero for a gap: 一千零二十. */
function longhand(value: number, allDigits: string, units: string): string {
  const places = [...String(value)].map((digit, at, { length }) =>
    digit === "0" ? digit : allDigits.charAt(Number(digit)) + units.charAt(length - at - 2),
  );
  return places.join("").replace(/0+$/, "").replace(/0+/g, allDigits.charAt(0));
}

/** English, up to 99. */
function words(belowTwenty: string, endOfTens: string): Numeral {
  const small = belowTwenty.split(" ");
  return (value) => {
    const tens = TENS.split(" ")[Math.floor(value / 10) - 2];
    if (tens === undefined) return small[value - 1];
    return value % 10 === 0 ? tens + endOfTens : `${tens}y-${small[(value % 10) - 1]?.toLowerCase()}`;
  };
}
