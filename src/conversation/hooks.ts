// The one file that calls features, with one rule for a hook that fails.
//
// A hook that keeps a promise fails its caller, which tries again: `message`, `attention`, `edit`, `sent`,
// `origins`, `moved`, `erase`, `export` and `move`. Any other only adds something, so its failure is logged and the bot goes on.

import type { Check } from "../base/errors.js";
import { allEnded } from "../base/flow/async.js";
import type { Logger } from "../base/log.js";
import type { Place } from "../base/place.js";
import type { Variables } from "../config/environment.js";
import type { Config } from "../config/schema.js";
import { manualOf } from "../memory/system-prompt.js";
import type { Platform } from "../platforms/platform.js";
import type { Tables } from "../store/store.js";
import type { Erasure } from "../turn/erasure.js";
import type { Result, Turn } from "../turn/turn.js";
import { unanswered } from "../turn/turn.js";
import type { Bot, PlatformHooks, Services } from "./bot.js";
import { chat } from "./chat/answer.js";
import { readRecentMessagesTool } from "./chat/read-recent.js";
import type { Command } from "./commands/command.js";
import type { Events, Feature, FeatureContext, Parts, PlatformStatus } from "./feature.js";
import type { Kind } from "./run/kind.js";
import { type Toolbox, toolbox } from "./run/toolbox.js";

type Handlers = { [Name in keyof Events]?: { feature: string; handler: Events[Name] }[] };
type Given<Name extends keyof Events> = Awaited<ReturnType<Events[Name]>>;

interface Attachable extends PlatformHooks {
  readonly commands: readonly Command[];
  attach(bot: Bot): void;
}

export function checksOf(features: readonly Feature[], config: Config, variables: Variables): Check[] {
  return features.flatMap((feature) => feature.checks?.(config, variables) ?? []);
}

export function liveChecksOf(
  features: readonly Feature[],
  config: Config,
  onCost: (dollars: number) => void,
): Check[] {
  return features.flatMap((feature) => feature.liveChecks?.(config, onCost) ?? []);
}

/** The features of one process. */
export class Hooks {
  readonly #open: { name: string; parts: Parts }[] = [];
  readonly #kinds: Kind[] = [chat];

  constructor(
    private readonly features: readonly Feature[],
    private readonly log: Logger,
  ) {}

  async open(context: FeatureContext): Promise<void> {
    for (const { name, commands = [], open } of this.features) {
      const parts = (await open?.(context)) ?? {};
      this.#open.push({ name, parts: { ...parts, commands: [...commands, ...(parts.commands ?? [])] } });
      this.#kinds.push(...(parts.kinds ?? []));
    }
  }

  async close(): Promise<void> {
    await Promise.all(
      this.#open.map(({ name, parts }) => this.#optional(name, "close", () => parts.close?.())),
    );
  }

  async watch(platforms: readonly PlatformStatus[], signal: AbortSignal): Promise<void> {
    await Promise.all(
      this.#open.map(({ name, parts }) =>
        this.#optional(name, "watch", () => parts.watch?.(platforms, signal)),
      ),
    );
  }

  /** A stored turn may be of a kind whose feature has since been removed. It then ends with a notice. */
  readonly kindOf = ({ kind }: Turn): Kind =>
    this.#kinds.find(({ name }) => name === kind) ?? {
      name: kind,
      keeps: "result",
      run: async (): Promise<Result> => unanswered("expired"),
    };

  readonly unratedKinds = (): string[] =>
    this.#kinds.flatMap(({ name, isUnrated }) => (isUnrated ? name : []));

  readonly censor = (text: string): string =>
    this.#open.reduce((rest, { parts }) => parts.censor?.(rest) ?? rest, text);

  async erase(erasure: Erasure, tables: Tables, now: number): Promise<boolean> {
    let hasFound = false;
    for (const { data } of this.features) if (await data?.erase?.(erasure, tables, now)) hasFound = true;
    return hasFound;
  }

  async export(member: string, tables: Tables): Promise<Record<string, unknown>> {
    const all = {};
    for (const { data } of this.features) Object.assign(all, await data?.export?.(member, tables));
    return all;
  }

  async move(from: Place, to: Place, tables: Tables): Promise<void> {
    for (const { data } of this.features) await data?.move?.(from, to, tables);
  }

  async tidy(services: Services): Promise<void> {
    for (const { name, data } of this.features)
      await this.#optional(name, "tidy", () => data?.tidy?.(services));
  }

  /** Gives the ways to raise one platform's events. Features subscribe when `attach` is called. */
  on(platform: Platform): Attachable {
    const handlers: Handlers = {};
    let tools: Toolbox = { toolsFor: () => [], toolNames: () => [] };
    const attach = (bot: Bot): void => {
      tools = toolbox(
        [[readRecentMessagesTool(bot)], ...this.#open.map(({ parts }) => parts.tools?.(bot) ?? [])],
        bot,
      );
      for (const { name: feature, parts } of this.#open) {
        parts.serve?.(bot, (name, handler) => {
          Object.assign(handlers, { [name]: [...(handlers[name] ?? []), { feature, handler }] });
        });
      }
    };

    const callEach = <Name extends keyof Events>(
      name: Name,
      args: Parameters<Events[Name]>,
    ): { feature: string; result: Promise<Given<Name>> }[] =>
      (handlers[name] ?? []).map(({ feature, handler }) => ({
        feature,
        result: (async (): Promise<Given<Name>> => Reflect.apply(handler, undefined, args))(),
      }));

    /** Every handler runs to its end, even if another fails. */
    const required = <Name extends keyof Events>(
      name: Name,
      ...args: Parameters<Events[Name]>
    ): Promise<Given<Name>[]> => allEnded(callEach(name, args).map(({ result }) => result));

    const optional = <Name extends keyof Events>(
      name: Name,
      ...args: Parameters<Events[Name]>
    ): Promise<(Given<Name> | undefined)[]> =>
      Promise.all(
        callEach(name, args).map(({ feature, result }) => this.#optional(feature, name, () => result)),
      );

    const commands = this.#open
      .flatMap(({ parts }) => parts.commands ?? [])
      .filter((command) => command.isOfferedOn?.(platform) ?? true);

    const hooks: Attachable = {
      kindOf: this.kindOf,
      unratedKinds: this.unratedKinds,
      censor: this.censor,
      commands,
      manual: manualOf(platform, commands),
      attach,
      toolsFor: (...args) => tools.toolsFor(...args),
      toolNames: () => tools.toolNames(),
      ready: () => optional("ready"),
      message: (message) => required("message", message),
      attention: async (message) => (await required("attention", message)).find(Boolean),
      edit: (message) => required("edit", message),
      sent: (...args) => required("sent", ...args),
      audience: async (...args) => (await optional("audience", ...args)).find(Boolean),
      erased: (erasure) => optional("erased", erasure),
      moved: () => required("moved"),
      origins: async (place, messages) =>
        new Map(messages.length > 0 ? (await required("origins", place, messages)).flat() : []),
      async context(turn): ReturnType<PlatformHooks["context"]> {
        const given = await optional("context", turn);
        return { blocks: given.flatMap((blocks) => blocks ?? []), isWhole: !given.includes(undefined) };
      },
      publicText: async ({ server }, text) =>
        server === undefined || !text ? undefined : (await optional("publicText", text)).find(Boolean),
      zoneSet: async (asker) => (await optional("zoneSet", asker)).filter((offer) => offer !== undefined),
      help: async (asker) => (await optional("help", asker)).filter((entry) => entry !== undefined),
    };
    return hooks;
  }

  async #optional<T>(
    feature: string,
    hook: string,
    call: () => Promise<T> | undefined,
  ): Promise<T | undefined> {
    try {
      return await call();
    } catch (err) {
      this.log.error({ feature, hook, err }, "a feature failed");
      return undefined;
    }
  }
}
