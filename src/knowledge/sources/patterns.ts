import picomatch from "picomatch";

/** `--include` and `--exclude`. */
export interface Patterns {
  include: readonly string[];
  exclude: readonly string[];
}

/** As in .gitignore: a pattern without a slash matches at any depth, and one that names a folder covers all in it. */
export function matcherOf(patterns: readonly string[]): (path: string) => boolean {
  const globs = patterns.flatMap((typed) => {
    const pattern = typed.replaceAll("\\", "/").replace(/\/+$/, "");
    const glob = pattern.includes("/") ? pattern.replace(/^\.?\//, "") : `**/${pattern}`;
    return glob ? [glob, `${glob}/**`] : [];
  });
  return globs.length > 0 ? picomatch(globs, { dot: true }) : (): boolean => false;
}

/** Whether a path within a source is to be read. */
export function chooserOf({ include, exclude }: Patterns): (path: string) => boolean {
  const [isIncluded, isExcluded] = [matcherOf(include), matcherOf(exclude)];
  return (path) => (include.length === 0 || isIncluded(path)) && !isExcluded(path);
}
