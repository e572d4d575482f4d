import type { Finding } from "../../base/errors.js";
import { withDeadline } from "../../base/flow/async.js";
import { SECOND } from "../../base/time/clock.js";
import { type Access, openApi } from "./api.js";
import { chatUrl, diagnose, PRIVACY, WEBHOOK } from "./setup.js";

const TIMEOUT_MS = 15 * SECOND;

/** Never polls, so it can run beside the bot. */
export async function checkTelegram(access: Access): Promise<{ findings: Finding[]; inviteUrl?: string }> {
  const result: { findings: Finding[]; inviteUrl?: string } = { findings: [] };
  const { findings } = result;
  await withDeadline(TIMEOUT_MS, undefined, async (signal) => {
    const api = openApi(access, signal);
    const me = await api.getMe();
    result.inviteUrl = chatUrl(me.username);
    findings.push({ status: "ok", detail: `The token belongs to @${me.username}.` });
    if ((await api.getWebhookInfo()).url) findings.push({ status: "failure", ...WEBHOOK });
    if (!me.can_join_groups) {
      const fix = "Send /setjoingroups to @BotFather and choose Enable.";
      findings.push({ status: "warning", detail: "The bot cannot be added to groups.", fix });
    } else if (me.can_read_all_group_messages) {
      findings.push({ status: "ok", detail: "Privacy mode is off, so mentions in groups reach the bot." });
    } else {
      findings.push({ status: "warning", ...PRIVACY });
    }
  }).catch((error: unknown) => findings.push({ status: "failure", ...diagnose(error) }));
  return result;
}
