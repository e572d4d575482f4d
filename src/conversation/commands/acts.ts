import { randomUUID } from "node:crypto";
import { conversationKey, memberKey, serverKey } from "../../base/place.js";
import { clip, oneLine } from "../../base/text/clip.js";
import type { OptionSpec } from "../../platforms/command.js";
import type { Tables } from "../../store/store.js";
import type { Call } from "./command.js";
import { option } from "./options.js";
import { COMMANDS } from "./texts.js";

const MAX_REASON_LENGTH = 500;

export const REASON_OPTION: OptionSpec = option(COMMANDS, "reason", ["原因", "原因"]);

interface Act {
  kind: string;
  at: number;
  /** The id of the member that it was done to. Without one, it was done to the place. */
  memberId?: string;
  endsAt?: number | undefined;
  /** The key of the server that it was done to, if that is not where the command was given. */
  server?: string;
}

/** Records what a command does to others, with its `reason` option. Resolves to the record's id. */
export async function recordAct(
  { acts, placeNames }: Pick<Tables, "acts" | "placeNames">,
  { place, member, options, named, names }: Pick<Call, "place" | "member" | "options" | "named" | "names">,
  { kind, at, memberId, endsAt, server }: Act,
): Promise<string> {
  const id = randomUUID();
  await acts.insert({
    id,
    kind,
    created_at: at,
    server: server ?? serverKey(place) ?? null,
    conversation: conversationKey(place),
    actor: memberKey(place, member),
    member: memberId === undefined ? null : memberKey(place, { id: memberId }),
    actor_name: member.name,
    member_name: named && named.id === memberId ? named.name : null,
    ends_at: endsAt ?? null,
    reason: clip(oneLine(options.reason ?? ""), MAX_REASON_LENGTH) || null,
  });
  if (names) await placeNames.keep(place, names);
  return id;
}
