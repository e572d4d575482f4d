// A token is stored encrypted, under a key that is in DATA_DIR and so in no backup.
import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Variables } from "../../config/environment.js";
import type { SourceSettings } from "../../store/tables/sources.js";
import type { FetchJob } from "./fetching.js";

export type Login = NonNullable<FetchJob["login"]>;
type StoredLogin = NonNullable<SourceSettings["login"]>;

const CIPHER = "aes-256-gcm";

function keyPath(dataDir: string): string {
  return join(dataDir, "knowledge.key");
}

/** Reads `name:token`, or a token alone, which the large hosts take under any name. */
export function loginOf(typed: string): Login {
  const colon = typed.indexOf(":");
  if (colon < 0) return { username: "oauth2", password: typed };
  return { username: typed.slice(0, colon), password: typed.slice(colon + 1) };
}

export function seal(login: Login, dataDir: string): StoredLogin {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  if (!existsSync(keyPath(dataDir)))
    writeFileSync(keyPath(dataDir), randomBytes(32), { mode: 0o600, flag: "wx" });
  const nonce = randomBytes(12);
  const cipher = createCipheriv(CIPHER, readFileSync(keyPath(dataDir)), nonce);
  const text = Buffer.concat([cipher.update(JSON.stringify(login)), cipher.final()]);
  return { sealed: [nonce, cipher.getAuthTag(), text].map((part) => part.toString("base64")).join(".") };
}

/** Undefined if this machine lacks the key or the variable. */
export function unseal(stored: StoredLogin, dataDir: string, variables: Variables): Login | undefined {
  if ("variable" in stored) {
    const typed = variables[stored.variable]?.trim();
    return typed ? loginOf(typed) : undefined;
  }
  try {
    const [nonce = "", tag = "", text = ""] = stored.sealed.split(".");
    const decipher = createDecipheriv(CIPHER, readFileSync(keyPath(dataDir)), Buffer.from(nonce, "base64"));
    decipher.setAuthTag(Buffer.from(tag, "base64"));
    return JSON.parse(decipher.update(text, "base64", "utf8") + decipher.final("utf8"));
  } catch {
    return undefined;
  }
}
