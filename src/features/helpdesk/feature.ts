import { conversationKey, type Origin, type Place } from "../../base/place.js";
import type { Bot } from "../../conversation/bot.js";
import type { Feature, Parts } from "../../conversation/feature.js";
import { HELP_KIND, helpKind } from "./answer.js";
import { attentionIn } from "./attention.js";
import { feedbackCommand, staffCommand } from "./commands/askers.js";
import { questionsCommand } from "./commands/questions.js";
import { helpDeskCommand } from "./commands/setup.js";
import { teachCommand } from "./commands/teach.js";
import { helpDeskData } from "./data.js";
import { listen } from "./listen.js";
import { Posts } from "./posts-table.js";
import { runDeskWork } from "./schedule.js";
import { SideTurns } from "./side-turns.js";
import { HelpDesks } from "./state.js";
import { taughtContext } from "./taught.js";

/** A call and a translation hold a member's words, so a reply to one is meant for that member. */
async function originsOf({ store }: Bot, place: Place, ids: readonly string[]): Promise<[string, Origin][]> {
  const posts = await store.of(Posts).withCopies(conversationKey(place), ids);
  return posts.flatMap(({ copies, message, member, created_at: sentAt }) =>
    copies.filter((id) => ids.includes(id)).map((id): [string, Origin] => [id, { message, member, sentAt }]),
  );
}

/** Answers from the community's documents, calls its staff when they do not answer, and learns from them. */
export const helpDesk: Feature = {
  name: "helpdesk",
  data: helpDeskData,
  open({ store, now }): Parts {
    const [state, sides] = [new HelpDesks(store), new SideTurns()];
    const kind = helpKind(state);
    return {
      commands: [
        helpDeskCommand(state),
        staffCommand(state),
        feedbackCommand,
        teachCommand(state, sides, now),
        questionsCommand(state),
      ],
      kinds: [kind, ...sides.kinds],
      serve(bot, on): void {
        state.changed();
        on("ready", () => runDeskWork(bot, state, sides));
        on("message", async (message) => {
          const desk = await state.at(message.place);
          if (desk) await listen(bot, state, desk, message);
        });
        on("attention", async (message) => {
          const desk = await state.at(message.place);
          return desk && { kind, ...(await attentionIn(bot, desk, message)) };
        });
        on("origins", (place, ids) => originsOf(bot, place, ids));
        on("context", async (turn) => (turn.kind === HELP_KIND ? [] : taughtContext(state, bot, turn)));
        on("erased", (erasure) => (erasure.kind === "place" ? state.changed() : state.wake()));
        on("moved", async () => state.changed());
      },
    };
  },
};
