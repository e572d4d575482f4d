// The real help desk, apart from the bot: its turns and questions go to a database that is thrown away.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { outcomeOf } from "../../agent/outcome.js";
import type { PassageRef } from "../../agent/step.js";
import { createServices, withOptionalModels } from "../../app.js";
import { languageOf, localeFor } from "../../base/locale/detect.js";
import type { Logger } from "../../base/log.js";
import { networkOf } from "../../base/net/network.js";
import { connectModels } from "../../budget/gateway.js";
import type { Config } from "../../config/schema.js";
import { newTurn } from "../../conversation/arrival/admission.js";
import type { Bot } from "../../conversation/bot.js";
import { Hooks } from "../../conversation/hooks.js";
import { defaultPreferences } from "../../conversation/preferences.js";
import { createBot } from "../../conversation/serve.js";
import { LiveMessage } from "../../delivery/live-message.js";
import { FIRST_PART } from "../../delivery/slots.js";
import { type Assessment, helpKind } from "../../features/helpdesk/answer.js";
import { DesksTable } from "../../features/helpdesk/desks-table.js";
import { HelpDesks } from "../../features/helpdesk/state.js";
import { TaughtTable } from "../../features/helpdesk/taught-table.js";
import { Knowledge, type Search } from "../../knowledge/knowledge.js";
import type { Outgoing } from "../../platforms/message.js";
import { Journal } from "../../store/journal.js";
import { openStore } from "../../store/open.js";
import type { Store } from "../../store/store.js";
import type { Ending } from "../../turn/turn.js";
import type { RunBudget } from "./budget.js";
import type { Case, Citation, Said } from "./judge.js";
import { noPlatform } from "./platform.js";
import type { Scope } from "./scope.js";

const ASKER = { id: "0", name: "Member", roles: [] };

interface Parts {
  config: Config;
  /** The bot's own. Sources are read from it. */
  store: Store;
  budget: RunBudget;
  scope: Scope;
  log: Logger;
  stop: AbortSignal;
}

export interface Attempt {
  ending: Ending;
  /** Absent if the model did not get to the end of an answer. */
  said: Said | undefined;
  /** What the provider said, if it refused. */
  reason: string | undefined;
  firstWordMs: number;
  ms: number;
  dollars: number;
}

export interface Rehearsal {
  knowledge: Knowledge;
  ask(asked: Case, number: number): Promise<Attempt>;
}

/** Notes the file of each passage found: a citation has only its digest, and the operator expects a file. */
class KnowledgeWithFiles extends Knowledge {
  readonly files = new Map<number, string>();

  override async search(...args: Parameters<Knowledge["search"]>): Promise<Search> {
    const search = await super.search(...args);
    for (const { digest, file } of search.results) this.files.set(digest, file);
    return search;
  }
}

/** Sends nothing, and notes when a member would have seen the first word. */
class TimedDraft extends LiveMessage {
  shownAt: number | undefined;

  override update(render: () => Outgoing | undefined): void {
    this.shownAt ??= render() && performance.now();
  }
}

export async function withRehearsal<T>(parts: Parts, use: (rehearsal: Rehearsal) => Promise<T>): Promise<T> {
  const { config, budget, scope, log, stop } = parts;
  const folder = mkdtempSync(join(tmpdir(), "liaobot-eval-"));
  const knowledge = new KnowledgeWithFiles(parts);
  let store: Store | undefined;
  try {
    store = await openStore({ DATA_DIR: folder, DATABASE_URL: undefined });
    await store.transaction(async (tables) => {
      await tables.of(DesksTable).put(scope.desk);
      for (const taught of scope.taught)
        await tables.of(TaughtTable).put({ ...taught, channel: null, retry: undefined }, scope.desk.place);
    });
    const network = await networkOf(config);
    const models = await connectModels(config, network, log);
    // With no feature open, nothing takes up the calls for staff that the turns store.
    const hooks = new Hooks([], log);
    const ignore = (): void => undefined;
    const basics = createServices({
      config,
      store,
      budget,
      models,
      hooks,
      log,
      announce: ignore,
      now: Date.now,
      fraction: 1,
    });
    const services = await withOptionalModels({ ...basics, knowledge }, network);
    await knowledge.open(services.embedder);
    const platform = noPlatform(scope.desk.place.platform);
    const { bot } = createBot(services, { platform, share: await platform.share(), hooks }, stop, ignore);
    const state = new HelpDesks(store);
    return await use({
      knowledge,
      ask: (...question) => ask({ ...parts, bot, state, knowledge }, ...question),
    });
  } finally {
    await knowledge.close();
    await store?.database.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** As a new thread in the desk, by someone whom the bot has never met. */
async function ask(
  {
    bot,
    state,
    knowledge,
    budget,
    scope,
    stop,
  }: Parts & { bot: Bot; state: HelpDesks; knowledge: KnowledgeWithFiles },
  { question: text }: Case,
  number: number,
): Promise<Attempt> {
  const startedAt = performance.now();
  let assessment: Assessment | undefined;
  const kind = helpKind(state, (given) => {
    assessment = given;
  });
  const { place: desk } = scope.desk;
  const id = `eval-${number}`;
  const place = { ...desk, channel: id, parents: [desk.channel, ...desk.parents] };
  const language = languageOf(text);
  const preferences = defaultPreferences(bot, language && localeFor(language, undefined));
  const turn = newTurn(kind, { id, place, member: ASKER, text }, preferences, bot.now());
  await bot.store.turns.insert(turn, bot.owner);
  const journal = new Journal(bot, turn, kind);
  const draft = new TimedDraft(bot.outbox, journal, FIRST_PART);
  const { ending, text: answer } = await kind.run({
    bot,
    kind,
    journal,
    draft,
    channel: scope.settings,
    joinWindow: { end: () => undefined },
    signal: stop,
    beforeSend: () => undefined,
  });

  const endedAt = performance.now();
  const citationOf = ({ digest, title, link }: PassageRef): Citation =>
    digest === undefined
      ? { title, taught: scope.taught.find(({ question }) => question === title)?.id }
      : { title, link, file: knowledge.files.get(digest) };
  const hasEnded = (outcomeOf(journal.turn.steps)?.kind ?? "failed") !== "failed";
  return {
    ending,
    said:
      assessment && hasEnded ? { ...assessment, answer, cited: assessment.cited.map(citationOf) } : undefined,
    reason: bot.models.failures().find(({ turnId, kind }) => turnId === turn.id && kind === ending)?.reason,
    firstWordMs: Math.round((draft.shownAt ?? endedAt) - startedAt),
    ms: Math.round(endedAt - startedAt),
    dollars: budget.spentOn(turn.id),
  };
}
