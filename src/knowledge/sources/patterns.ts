import picomatch from "picomatch";

/** `--include` and `--exclude`. */
export interface Patterns {
  include: readonly string[];
  exclude: readonly string[];
}

/** Plain characters in a file's name, to which picomatch gives a meaning and .gitignore does not. */
const LITERAL = /[()|"+]/g;

/**
 * As in .gitignore: a pattern without a slash matches at any depth, and one that names a folder covers all in it.
 * Case and Unicode form make no difference, as a near miss would publish what was to be left out.
 */
export function matcherOf(patterns: readonly string[]): (path: string) => boolean {
  const globs = patterns.flatMap((typed) => {
    const pattern = folded(typed).replaceAll("\\", "/").replace(/\/+$/, "").replace(LITERAL, "\\$&");
    const glob = pattern.includes("/") ? pattern.replace(/^\.?\//, "") : `**/${pattern}`;
    return glob ? [glob, `${glob}/**`] : [];
  });
  if (globs.length === 0) return () => false;
  const matches = picomatch(globs, { dot: true });
  return (path) => matches(folded(path));
}

function folded(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}

/** Whether a path within a source is to be read. */
export function chooserOf({ include, exclude }: Patterns): (path: string) => boolean {
  const [isIncluded, isExcluded] = [matcherOf(include), matcherOf(exclude)];
  return (path) => (include.length === 0 || isIncluded(path)) && !isExcluded(path);
}
