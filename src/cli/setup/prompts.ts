import * as clack from "@clack/prompts";
import { type Finding, SetupError } from "../../base/errors.js";

interface Question {
  message: string;
  /** What Enter alone gives. It is shown, unless the answer is secret. */
  fallback?: string | undefined;
  isSecret?: boolean;
  /** What is wrong with an answer, if anything. */
  faultOf(answer: string): string | undefined;
}

/** How the set-up talks to the operator. A question rejects if they press Ctrl-C. */
export interface Prompts {
  choose<Key extends string>(
    message: string,
    labels: Record<Key, string>,
    initial: NoInfer<Key>,
  ): Promise<Key>;
  ask(question: Question): Promise<string>;
  wait<T>(message: string, work: Promise<T>): Promise<T>;
  tell(status: Finding["status"] | "note", message: string): void;
}

const CANCELLED = "Cancelled; nothing was written. / 已取消，没有写入任何内容。";
/** A longer one is searched by typing. */
const LONGEST_LIST = 15;
const LOGS = {
  ok: clack.log.success,
  warning: clack.log.warn,
  failure: clack.log.error,
  note: clack.log.info,
};

function unlessCancelled<T>(answer: T | typeof clack.CANCEL_SYMBOL): T {
  if (clack.isCancel(answer)) throw new SetupError(CANCELLED, 1);
  return answer as T;
}

export const terminalPrompts: Prompts = {
  async choose<Key extends string>(message: string, labels: Record<Key, string>, initial: Key): Promise<Key> {
    const options = Object.entries<string>(labels).map(([value, label]) => ({ value, label }));
    const question = { message, options, initialValue: initial };
    if (options.length <= LONGEST_LIST) return unlessCancelled(await clack.select<string>(question)) as Key;
    // Enter gives nothing while the search matches nothing.
    for (;;) {
      const choice = unlessCancelled(
        await clack.autocomplete<string>({ ...question, maxItems: LONGEST_LIST }),
      );
      if (choice) return choice as Key;
    }
  },

  async ask({ message, fallback = "", isSecret, faultOf }: Question): Promise<string> {
    const complete = (typed: string | undefined): string => typed?.trim() || fallback;
    const validate = (typed: string | undefined): string | undefined => faultOf(complete(typed));
    const typed = isSecret
      ? await clack.password({ message, validate, clearOnError: true })
      : await clack.text({ message, validate, placeholder: fallback, defaultValue: fallback });
    return complete(unlessCancelled(typed));
  },

  async wait<T>(message: string, work: Promise<T>): Promise<T> {
    // The spinner keeps a key that is pasted early off the screen, but at Ctrl-C it exits with 0.
    const fail = (): void => {
      process.exitCode = 1;
    };
    process.once("exit", fail);
    const spinner = clack.spinner({ cancelMessage: CANCELLED, onCancel: () => process.exit(1) });
    spinner.start(message);
    try {
      return await work;
    } finally {
      spinner.clear();
      process.off("exit", fail);
    }
  },

  tell: (status, message) => LOGS[status](message),
};
