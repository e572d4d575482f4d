import { isListed, partsOf, passes } from "../../base/id-list.js";
import { inEveryLocale } from "../../base/locale/catalogue.js";
import { code, paragraphs } from "../../base/text/markdown.js";
import { readId } from "../../config/id-fields.js";
import { canBeServer } from "../../config/id-shapes.js";
import { describeServer } from "../../conversation/access/refusals.js";
import type { Bot } from "../../conversation/bot.js";
import { recordAct } from "../../conversation/commands/acts.js";
import {
  type Answer,
  type Call,
  type Command,
  PAGE_OPTION,
  paginate,
} from "../../conversation/commands/command.js";
import { option } from "../../conversation/commands/options.js";
import type { Feature } from "../../conversation/feature.js";
import type { ServerStanding, Standing } from "../../store/tables/standings.js";
import { claimCommand, showClaimCode } from "./claim.js";
import { ACCESS_COMMAND } from "./texts.js";

const PER_PAGE = 10;
/** What needs a decision comes first. */
const ORDER: readonly Standing[] = ["waiting", "served", "denied"];

const accessCommand: Command = {
  name: "access",
  typedAs: { "zh-CN": "授权", "zh-TW": "授權" },
  description: inEveryLocale(ACCESS_COMMAND, (texts) => texts.command),
  shownTo: "operator",
  options: [
    option(ACCESS_COMMAND, "allow", ["允许", "允許"]),
    option(ACCESS_COMMAND, "deny", ["拒绝", "拒絕"]),
    PAGE_OPTION,
  ],
  forOperators: true,
  async run(call, bot): Promise<Answer> {
    const { allow, deny } = call.options;
    if (allow === undefined && deny === undefined) return list(call, bot);
    const outcomes = [
      allow !== undefined && (await decide(allow, "served", call, bot)),
      deny !== undefined && (await decide(deny, "denied", call, bot)),
    ];
    return { text: paragraphs(...outcomes) };
  },
};

async function list(call: Call, bot: Bot): Promise<Answer> {
  const { standings } = bot.access;
  const texts = ACCESS_COMMAND[call.locale];
  // Under an allow list, the stored standings say nothing but who is denied.
  const rows = [...(await standings.all()).values()]
    .filter(({ standing }) => !standings.hasAllowList || standing === "denied")
    .map((row): ServerStanding => (isBlocked(row.server, bot) ? { ...row, standing: "denied" } : row))
    .sort((a, b) => ORDER.indexOf(a.standing) - ORDER.indexOf(b.standing) || b.changedAt - a.changedAt);
  const { items, footer, buttons } = paginate(rows, PER_PAGE, call);
  const sections = ORDER.map((standing) => {
    const lines = items.filter((row) => row.standing === standing).map((row) => `- ${describeServer(row)}`);
    const count = rows.filter((row) => row.standing === standing).length;
    return lines.length > 0 && [`**${texts.standings[standing]}** (${count})`, ...lines].join("\n");
  });
  const intro = standings.hasAllowList ? texts.listsDecide : rows.length === 0 && texts.none;
  return { text: paragraphs(intro, ...sections, texts.howTo, footer), buttons, replaces: true };
}

/** Resolves to what the operator is told. */
async function decide(typed: string, standing: "served" | "denied", call: Call, bot: Bot): Promise<string> {
  const { store, access, now } = bot;
  const texts = ACCESS_COMMAND[call.locale];
  const known = await access.standings.all();
  const server = keyOf(typed, call.place.platform, [...known.keys()]);
  if (server === undefined) return texts.badId(code(typed, 60));

  await store.transaction(async (tables) => {
    await access.standings.decide(tables, server, standing);
    const kind = standing === "served" ? "allow_server" : "deny_server";
    await recordAct(tables, call, { kind, at: now(), server });
  });
  await access.standings.reload();
  const named = describeServer({ server, name: known.get(server)?.name });
  if (standing === "denied") return texts.denied(named);
  if (!isLeftOpen(server, bot)) return texts.keptOutByLists(named);
  return known.has(server) ? texts.allowed(named) : texts.allowedAhead(named);
}

/** An id without its platform is that of a server that the bot knows, or else one on the operator's platform. */
function keyOf(typed: string, here: string, known: readonly string[]): string | undefined {
  const text = typed.normalize("NFKC").replaceAll("`", "").trim();
  const key = known.find((server) => server === text || server.endsWith(`:${text}`));
  if (key) return key;
  const entry = readId(text.includes(":") ? text : `${here}:${text}`);
  return entry !== undefined && canBeServer(entry) ? entry : undefined;
}

function isBlocked(server: string, { config }: Bot): boolean {
  return isListed(config.BLOCKED_GUILDS, ...partsOf(server));
}

/** Whether the lists of servers let it in, and no list of channels has the last word. */
function isLeftOpen(server: string, { config }: Bot): boolean {
  const { ALLOWED_GUILDS, BLOCKED_GUILDS, ALLOWED_CHANNELS } = config;
  return ALLOWED_CHANNELS.length === 0 && passes(ALLOWED_GUILDS, BLOCKED_GUILDS, ...partsOf(server));
}

/** How operators become operators, and decide which servers are served. The rules are in `conversation/access/`. */
export const access: Feature = {
  name: "access",
  commands: [accessCommand],
  open: ({ now }) => ({
    commands: [claimCommand(now)],
    serve(bot, on): void {
      on("ready", () => showClaimCode(bot));
      on("help", async ({ place }) =>
        bot.access.operators.awaitsClaim(place.platform) ? undefined : { unusable: ["claim"] },
      );
      on("publicText", async (text) => {
        // The group is not told, or that would confirm a guess past the limit.
        if (bot.access.operators.revealsClaimCode(bot.platform.name, text)) showClaimCode(bot);
        return undefined;
      });
    },
  }),
};
