/** The address of a file under `--link-base`. */
export function linkUnder(base: string, path: string): string {
  return `${base.replace(/\/*$/, "/")}${path.split("/").map(encodeURIComponent).join("/")}`;
}
