// Checks the bot's settings with Feishu, and tells the operator what is wrong with them.

import { type Finding, ok, SetupError, StartError } from "../../base/errors.js";
import { type Checkup, type Diagnosis, runCheckup, sentence } from "../diagnosis.js";
import { Api, type Credentials, covers, type Identity, SCOPES } from "./api.js";
import { FeishuError, is } from "./errors.js";
import { feishuTexts } from "./setup-texts.js";

const ENABLED = 2;

/** A fault in the app's settings, which trying again does not mend. */
class Misconfigured extends Error {
  constructor(readonly fault: "badId" | "noBot") {
    super(fault);
  }
}

/** Checks the credentials, which the SDK's socket would not: it waits for ever on wrong ones. */
export async function logIn(api: Api, { appId }: Credentials): Promise<Identity> {
  if (!/^cli_[\da-fA-F]{16}$/.test(appId)) throw new Misconfigured("badId");
  type Info = { bot?: { open_id?: string; app_name?: string; activate_status?: number } };
  const { bot } = await api.get<Info>("bot/v3/info").catch((error: unknown) => {
    throw is("noBot", error) ? new Misconfigured("noBot") : error;
  });
  if (!bot?.open_id) throw new Misconfigured("noBot");
  return {
    id: bot.open_id,
    name: bot.app_name ?? "",
    isPublished: (bot.activate_status ?? ENABLED) === ENABLED,
  };
}

export function diagnose(error: unknown): Diagnosis {
  const texts = feishuTexts();
  if (error instanceof Misconfigured) return texts[error.fault];
  if (is("badLogin", error)) return texts.badLogin;
  if (is("allowanceSpent", error)) return texts.allowanceSpent;
  const { code, status } = error instanceof FeishuError ? error : new FeishuError(undefined);
  if (typeof code === "number") return texts.refused(code);
  return texts.unreachable(String(code ?? status ?? texts.noValidAnswer));
}

/** A SetupError, unless trying again may help. */
export function startError(error: unknown): Error {
  const describe = (): string => sentence(diagnose(error));
  return error instanceof Misconfigured || is("badLogin", error)
    ? new SetupError(describe())
    : new StartError(describe);
}

export function chatUrl({ apiUrl, appId }: Credentials): string {
  const domain = new URL(apiUrl).hostname.endsWith("larksuite.com") ? "larksuite.com" : "feishu.cn";
  return `https://applink.${domain}/client/bot/open?appId=${appId}`;
}

/** Opens no socket, which would take some of a running bot's events. */
export function checkFeishu(credentials: Credentials): Promise<Checkup> {
  return runCheckup(diagnose, async (result, signal) => {
    const api = new Api(credentials, signal);
    const me = await logIn(api, credentials);
    result.inviteUrl = chatUrl(credentials);
    result.findings.push(ok(feishuTexts().belongsTo(me.name)));
    // Not a failure, since the bot has to run before its events can be subscribed to and published.
    if (!me.isPublished) result.findings.push({ status: "warning", ...feishuTexts().unpublished });
    const granted = await api.scopes();
    if (granted) result.findings.push(...findingsOn(granted));
  });
}

function findingsOn(granted: readonly string[]): Finding[] {
  const texts = feishuTexts();
  const needs = Object.keys(texts.losses) as (keyof typeof texts.losses)[];
  const findings = needs
    .filter((need) => !covers(granted, need))
    .map((need): Finding => ({ status: "warning", ...texts.lacks(SCOPES[need][0], texts.losses[need]) }));
  if (!covers(granted, "mentions")) return findings;
  const detail = covers(granted, "everything") ? texts.hearsEverything : texts.hearsMentions;
  return [...findings, ok(detail)];
}
