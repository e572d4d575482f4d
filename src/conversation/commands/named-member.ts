import type { Member } from "../../base/place.js";
import type { Call } from "./command.js";

const NUMBER = /^-?[1-9]\d{0,19}$/;
const LONG_CODE = /^[\w-]{20,128}$/;

/** Whom the `member` option names, under their id if no name is known. Undefined if it holds no id. */
export function namedMember({
  options,
  named,
  member,
  place,
}: Call): Pick<Member, "id" | "name"> | undefined {
  const id = (options.member ?? "").normalize("NFKC").trim().replace(`${place.platform}:`, "");
  // What is not shaped like the caller's own id is a name, which would match nobody.
  const shape = [NUMBER, LONG_CODE].find((one) => one.test(member.id)) ?? /^[\w-]{1,128}$/;
  if (!shape.test(id)) return undefined;
  return named?.id === id ? named : { id, name: id };
}
