/** Values that may be fetched again if they are lost. What `get` returns must be validated. */
export interface Cache {
  get(key: string): Promise<unknown>;
  set(key: string, value: unknown, ttlMs: number): Promise<unknown>;
}
