/**
 * For outside text that is stored or compared bare rather than as JSON. PostgreSQL refuses NUL, SQLite
 * cuts text at it, and neither keeps half of a surrogate pair. Ordinary text stays as it is.
 */
export function escapeKey(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

/** For text that a pattern is to match as it is. The query must say `escape '!'`. */
export function escapeLike(text: string): string {
  return text.replace(/[!%_]/g, "!$&");
}

/** A column that holds outside text or nothing. JSON keeps what `escapeKey` would have to escape. */
export function writeText(text: string | null | undefined): string | null {
  return text ? JSON.stringify(text) : null;
}

export function readText(column: string | null | undefined): string | null {
  return column ? String(JSON.parse(column)) : null;
}
