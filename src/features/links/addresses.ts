// Where an address starts and ends in what a person wrote.

const START = /(?<![a-z\d])https?:\/\/|(?<![\w@./-])(?=www\.|(?:[a-z\d-]{1,63}\.){1,5}[a-z]{2,20}\/)/.source;
/** Up to a space, Chinese punctuation, the middle of a masked link or the next address. */
const REST = /(?:(?!\]\(|(?<![=/])https?:\/\/)[^\s<>"`，。！？；：、“”「」『』【】《》…]){1,4000}/.source;
const ADDRESS = new RegExp(`(?:${START})${REST}`, "gi");
const SCHEME = /^https?:\/\//i;
const MAX_ADDRESSES = 100;
const MAX_UNSPACED = 60;
const WORDS = new Intl.Segmenter("zh", { granularity: "word" });

/** The address in `text` that is `wanted`, as the text spells it. */
export function findAddress(text: string, wanted: string): URL | undefined {
  const runs = (text.match(ADDRESS) ?? []).slice(0, MAX_ADDRESSES);
  return pickAddress(runs.map(beforeStrayBracket).flatMap(cutsOf).flatMap(withoutMarks), wanted);
}

/** The one of these whole addresses that is `wanted`. */
export function pickAddress(addresses: readonly string[], wanted: string): URL | undefined {
  const targets = withScheme(wanted).map(comparable);
  return addresses.flatMap(withScheme).find((url) => targets.includes(comparable(url)));
}

function withScheme(address: string): URL[] {
  const whole = SCHEME.test(address) ? [address] : [`https://${address}`, `http://${address}`];
  return whole.flatMap((text) => URL.parse(text) ?? []);
}

/** A fragment is never sent, and a model may write 北京 for %E5%8C%97%E4%BA%AC. */
function comparable({ href }: URL): string {
  return href.replace(/#.*/, "").replace(/%[\da-f]{2}/gi, (byte) => byte.toUpperCase());
}

/** The bracket that closes a masked link or an aside, unlike that of `/wiki/Go_(game)`. */
function beforeStrayBracket(run: string): string {
  let depth = 0;
  for (const { 0: bracket, index } of run.matchAll(/[()]/g)) {
    depth += bracket === "(" ? 1 : -1;
    if (depth < 0) return run.slice(0, index);
  }
  return run;
}

/** Chinese has no spaces, so any word may be the end of the path or the start of the question. */
function cutsOf(run: string): string[] {
  const first = run.search(/[^!-~]/);
  if (first === -1) return [run];
  const words = [...WORDS.segment(run.slice(first, first + MAX_UNSPACED))];
  const starts = words.filter(({ segment }) => /^[^!-~]/.test(segment)).map(({ index }) => first + index);
  return [run, ...starts.map((start) => run.slice(0, start))];
}

/** Marks at the end may be the address's own, the sentence's or Markdown's. */
function withoutMarks(address: string): string[] {
  const marks = /[.,;:!?'*_~|(\]}]*$/.exec(address.slice(-6))?.[0].length ?? 0;
  return Array.from({ length: marks + 1 }, (_, count) => address.slice(0, address.length - count));
}
