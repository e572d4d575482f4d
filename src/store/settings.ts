import { storeTexts } from "./texts.js";

export interface StoreSettings {
  DATA_DIR: string;
  DATABASE_URL?: string | undefined;
}

/** A bare / ? or # in the password ends the host early, so part of it may pass for the port or the name. */
export function isAmbiguous(url: string): boolean {
  return /:\/\/.*[/?#].*@/.test(url);
}

/** Names a PostgreSQL database without its user, password or options. */
export function describePostgres(url: string): string {
  if (isAmbiguous(url)) return "PostgreSQL";
  const { host, pathname } = new URL(url);
  return storeTexts().postgresAt(host, pathname);
}
