import { inEveryLocale } from "../../base/locale/catalogue.js";
import { code } from "../../base/text/markdown.js";
import type { Activity } from "../../conversation/bot.js";
import type { Source } from "../../store/tables/sources.js";
import { faultInChat } from "./report.js";
import { KNOWLEDGE } from "./texts.js";

const FAILURES_TO_ALERT = 3;

/** Returns a function that tells the operators which sources keep failing, and which no longer do. */
export function failureAlerts(activity: Activity): (sources: readonly Source[]) => void {
  let known: string[] = [];
  return (sources) => {
    // Alerts of one kind are limited, so the servers' must not crowd out the operator's.
    const causeOf = ({ id, server }: Source): string => `${server ? "server-source" : "source"} ${id}`;
    const failing = new Set<string>();
    for (const source of sources) {
      const { failures, fault } = source.state;
      if (!fault || failures < FAILURES_TO_ALERT) continue;
      const name = [source.name, source.server ?? []]
        .flat()
        .map((part) => code(part, 60))
        .join(" · ");
      failing.add(causeOf(source));
      activity.emit("trouble", causeOf(source), {
        trouble: inEveryLocale(KNOWLEDGE, (texts, locale) => texts.alert(name, faultInChat(fault, locale))),
        over: inEveryLocale(KNOWLEDGE, (texts) => texts.alertIsOver(name)),
      });
    }
    const causes = sources.map(causeOf);
    for (const cause of new Set([...known, ...causes])) if (!failing.has(cause)) activity.emit("over", cause);
    known = causes;
  };
}
