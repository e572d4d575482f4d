// Who counts as a manager or a moderator. The platform's word is joined here, and nowhere else, with the
// operators and with the role that a server has named in `/server admins`.

import type { Member, Place } from "../../base/place.js";
import type { Invocation } from "../../platforms/command.js";
import type { Platform } from "../../platforms/platform.js";
import type { Access } from "./access.js";

export interface Rights extends Pick<Invocation, "may"> {
  isOperator: boolean;
  /** They are a manager only by the server's role, so they cannot choose that role. */
  isDelegate: boolean;
}

/** The role gives what the right to manage the server gives and no more, so a manager gains nothing by naming their own. */
export async function rightsOf(access: Access, { place, member, may }: Invocation): Promise<Rights> {
  const { admins } = await access.policies.of(place);
  if (access.isOperator(place, member))
    return { may: { manageMessages: true, manageServer: true }, isOperator: true, isDelegate: false };
  const isDelegate = !may.manageServer && admins !== undefined && member.roles.includes(admins.id);
  return { may: isDelegate ? { ...may, manageServer: true } : may, isOperator: false, isDelegate };
}

/**
 * Outside a command: whether they moderate or manage the server. Undefined where the platform has no way to
 * tell. Rejects if a look-up fails.
 * @param member without roles, these are looked up if they matter
 */
export async function isModerator(
  { access, platform }: { access: Access; platform: Pick<Platform, "isModerator" | "rolesOf"> },
  place: Place,
  member: Pick<Member, "id" | "name"> & Partial<Member>,
): Promise<boolean | undefined> {
  if (access.isOperator(place, member)) return true;
  const { admins } = await access.policies.of(place);
  if (admins) {
    const roles = member.roles ?? (await platform.rolesOf?.(place, { ...member, roles: [] }));
    if (roles?.includes(admins.id)) return true;
  }
  return platform.isModerator?.(place, member.id);
}
