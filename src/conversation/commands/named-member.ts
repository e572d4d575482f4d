import type { Member } from "../../base/place.js";
import type { Call } from "./command.js";

const NUMBER = /^-?[1-9]\d{0,19}$/;

/** Whom the `member` option names, under their id if no name is known. Undefined if it holds no id. */
export function namedMember({
  options,
  named,
  member,
  place,
}: Call): Pick<Member, "id" | "name"> | undefined {
  const id = (options.member ?? "").normalize("NFKC").trim().replace(`${place.platform}:`, "");
  // Where the caller's own id is a number, anything else is a name, which would match nobody.
  if (!(NUMBER.test(member.id) ? NUMBER : /^[\w-]{1,128}$/).test(id)) return undefined;
  return named?.id === id ? named : { id, name: id };
}
