// A message's JSON comes from other people's clients and bots, so no field is relied on.
import { isObject } from "../../base/json.js";

export type Fields = Record<string, unknown>;

export const fields = (value: unknown): Fields => (isObject(value) ? value : {});
export const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const words = (value: unknown): string => (typeof value === "string" ? value : "");
