import type { Origin, Place } from "../../base/place.js";
import type { Bot, HelpAsker, HelpEntry, Referred } from "../../conversation/bot.js";
import type { Feature, Parts } from "../../conversation/feature.js";
import { SideTurnRunner } from "../../conversation/run/side-turns.js";
import type { Incoming } from "../../platforms/message.js";
import { HELP_KIND, helpKind } from "./answer.js";
import { attentionIn } from "./attention.js";
import { feedbackCommand, staffCommand } from "./commands/askers.js";
import { questionsCommand } from "./commands/questions.js";
import { helpDeskCommand } from "./commands/setup.js";
import { teachCommand } from "./commands/teach.js";
import { postsAmong } from "./copies.js";
import { helpDeskData } from "./data.js";
import { listen } from "./listen.js";
import { runDeskWork } from "./schedule.js";
import { Sender } from "./sender.js";
import { isStaffCall } from "./staff.js";
import type { SideTurns } from "./state.js";
import { HelpDesks } from "./state.js";
import { taughtContext } from "./taught.js";
import { DESK } from "./texts.js";

/** A call and a translation hold a member's words, so a reply to one is meant for that member. */
async function originsOf(bot: Bot, place: Place, messages: readonly Referred[]): Promise<[string, Origin][]> {
  const posts = await postsAmong(bot, place, messages);
  return [...posts].map(([id, { message, member, created_at: sentAt }]) => [id, { message, member, sentAt }]);
}

async function helpEntry(state: HelpDesks, asker: HelpAsker): Promise<HelpEntry> {
  const unusable = (await isStaffCall(state, asker)) ? [] : ["teach", "questions"];
  if (!(await state.at(asker.place))) return { unusable: [...unusable, "staff", "feedback"] };
  return { about: DESK[asker.locale].about, unusable, replacesChat: true };
}

/** Answers from the community's documents, calls its staff when they do not answer, and learns from them. */
export const helpDesk: Feature = {
  name: "helpdesk",
  data: helpDeskData,
  open({ store, now }): Parts {
    const state = new HelpDesks(store);
    const sides: SideTurns = new SideTurnRunner(["help_translation", "teaching"]);
    const kind = helpKind(state);
    return {
      commands: [
        helpDeskCommand(state),
        staffCommand(state, kind),
        feedbackCommand,
        teachCommand(state, sides, now),
        questionsCommand(state),
      ],
      kinds: [kind, ...sides.kinds],
      serve(bot, on): void {
        state.changed();
        on("ready", () => runDeskWork(bot, state, sides));
        // `attention` follows `message`, and goes by what that has looked up.
        const heard = new WeakMap<Incoming, Sender>();
        on("message", async (message) => {
          const desk = await state.at(message.place);
          if (!desk) return;
          const sender = new Sender(bot, desk, message);
          await listen(bot, state, sender, message);
          heard.set(message, sender);
        });
        on("attention", async (message) => {
          const desk = await state.at(message.place);
          if (!desk) return undefined;
          const sender = heard.get(message) ?? new Sender(bot, desk, message);
          heard.delete(message);
          return { kind, ...(await attentionIn(bot, sender, message)) };
        });
        on("help", (asker) => helpEntry(state, asker));
        on("origins", (place, messages) => originsOf(bot, place, messages));
        on("context", async (turn) => (turn.kind === HELP_KIND ? [] : taughtContext(state, bot, turn)));
        on("erased", (erasure) => (erasure.kind === "place" ? state.changed() : state.wake()));
        on("moved", async () => state.changed());
      },
    };
  },
};
