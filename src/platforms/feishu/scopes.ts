/** The permissions that the bot uses. The first of each is the one to ask for, and the others do as well. */
export const SCOPES = {
  messages: ["im:message", "im:message:send_as_bot"],
  directChats: ["im:message.p2p_msg:readonly", "im:message.p2p_msg"],
  mentions: ["im:message.group_at_msg:readonly", "im:message.group_at_msg", "im:message.group_msg"],
  uploads: ["im:resource", "im:resource:upload"],
  groups: ["im:chat:readonly", "im:chat"],
  names: ["contact:user.basic_profile:readonly"],
  everything: ["im:message.group_msg", "im:message.group_msg:readonly"],
} as const;

type Need = keyof typeof SCOPES;

export function covers(granted: readonly string[], need: Need): boolean {
  return SCOPES[need].some((scope) => granted.includes(scope));
}
