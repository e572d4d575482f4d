import { inEveryLocale } from "../../base/locale/catalogue.js";
import { memberKey } from "../../base/place.js";
import { code, paragraphs } from "../../base/text/markdown.js";
import { type Answer, type Command, PAGE_OPTION, paginate } from "../../conversation/commands/command.js";
import { lineForMembers } from "./describe.js";
import { REMINDERS } from "./texts.js";

const PER_PAGE = 5;

export const remindersCommand: Command = {
  name: "reminders",
  description: inEveryLocale(REMINDERS, (texts) => texts.command),
  options: [
    { name: "cancel", description: inEveryLocale(REMINDERS, (texts) => texts.cancelOption) },
    PAGE_OPTION,
  ],
  usuallyPrivate: true,
  async run(call, { store, platform, now }): Promise<Answer> {
    const { locale, options } = call;
    const texts = REMINDERS[locale];
    let pending = await store.reminders.pending(memberKey(call.place, call.member));

    let outcome: string | undefined;
    if (options.cancel !== undefined) {
      const chosen = pending.find(({ id }) => id === options.cancel?.trim().toLowerCase());
      if (chosen) await store.reminders.end(chosen, now());
      outcome = chosen
        ? texts.cancelled(lineForMembers(chosen, platform, locale))
        : texts.notFound(code(options.cancel, 20));
      pending = pending.filter((reminder) => reminder !== chosen);
    }

    const { items, page, footer, buttons } = paginate(pending, PER_PAGE, call);
    const lines = items.map((reminder) => `- ${lineForMembers(reminder, platform, locale)}`);
    const cancelButtons = items.map(({ id }) => ({
      label: texts.cancelButton(id),
      command: "reminders",
      options: { cancel: id, page: String(page) },
    }));
    return {
      text: paragraphs(outcome, items.length > 0 ? [texts.title, ...lines].join("\n") : texts.none, footer),
      buttons: [...cancelButtons, ...buttons],
      replaces: true,
    };
  },
};
