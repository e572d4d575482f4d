import type { z } from "zod";
import type { Check, Finding } from "../../base/errors.js";
import { withoutQuotes } from "../../config/env-file.js";
import type { Variables } from "../../config/environment.js";
import { inspectConfig } from "../../config/load.js";
import { providerField } from "../../config/providers.js";
import { type Config, configSchema } from "../../config/schema.js";
import { runCheck } from "./checks.js";
import type { Prompts } from "./prompts.js";
import { redactor } from "./redact.js";
import type { SetupTexts } from "./texts.js";

interface SettingQuestion {
  message: string;
  /** What to say to an answer that the setting does not take. */
  invalid: string;
  fallback?: string | undefined;
  isSecret?: boolean;
  isOptional?: boolean;
  /** What else is wrong with an answer that the setting takes. */
  faultOf?(answer: string): string | undefined;
}

const FIELDS: Record<string, z.ZodType> = configSchema.shape;

/** The answers so far, laid over the settings that were there before. Nothing is written from here. */
export class Interview {
  /** An empty value unsets. */
  readonly answers: Record<string, string> = {};

  constructor(
    readonly prompts: Prompts,
    readonly texts: SetupTexts,
    readonly before: Variables,
    /** The process's own variables, which no answer can override. */
    readonly fixed: NodeJS.ProcessEnv,
  ) {}

  get variables(): Variables {
    return Object.fromEntries(
      Object.entries({ ...this.before, ...this.answers }).filter(([, value]) => value),
    );
  }

  get config(): Config {
    return inspectConfig({ variables: this.variables, inFile: [] }, []).config;
  }

  set(name: string, value: string): void {
    this.answers[name] = value;
  }

  /** Adds to a comma-separated setting. */
  append(name: string, item: string): void {
    this.set(name, [this.variables[name], item].filter(Boolean).join(","));
  }

  async ask(name: string, question: SettingQuestion): Promise<void> {
    const { message, invalid, fallback, isSecret, isOptional } = question;
    const field = FIELDS[name] ?? providerField(name);
    if (!field) throw new Error(`${name} is not a setting.`);
    const answer = await this.prompts.ask({
      message: isSecret && fallback ? `${message} ${this.texts.enterKeeps}` : message,
      fallback,
      isSecret,
      faultOf: (typed) => {
        const text = withoutQuotes(typed);
        if (text === "") return isOptional ? undefined : this.texts.required;
        return field.safeParse(text).success ? question.faultOf?.(text) : invalid;
      },
    });
    const text = withoutQuotes(answer);
    this.set(name, text && String(field.parse(text)));
  }

  /** Asks and checks until the check passes, or the operator goes on regardless. */
  async askUntilChecked(
    subject: string,
    ask: (failure?: Finding) => Promise<void>,
    check: () => Check,
  ): Promise<void> {
    const { prompts, texts } = this;
    await ask();
    for (;;) {
      const findings = await prompts.wait(texts.checking(subject), runCheck(check(), []));
      const redact = redactor(this.variables);
      for (const { status, detail, fix } of findings)
        prompts.tell(status, redact([detail, fix ?? []].flat().join("\n")));

      const failure = findings.find(({ status }) => status === "failure");
      if (!failure) return prompts.tell("ok", texts.passed(subject));
      const isUnreachable = failure.fix?.includes("HTTPS_PROXY");
      const next = await prompts.choose(
        isUnreachable ? texts.unreachable(subject) : texts.failed(subject),
        texts.next,
        isUnreachable ? "proxy" : "change",
      );
      if (next === "skip") return;
      if (next === "change") await ask(failure);
      // Hidden like a key, since the address may hold a password.
      if (next === "proxy")
        await this.ask("HTTPS_PROXY", {
          message: texts.proxy,
          invalid: texts.badProxy,
          isSecret: true,
          isOptional: true,
        });
    }
  }
}
