/**
 * For outside text that is stored or compared bare rather than as JSON. PostgreSQL refuses NUL, SQLite
 * cuts text at it, and neither keeps half of a surrogate pair. Ordinary text stays as it is.
 */
export function escapeKey(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}
