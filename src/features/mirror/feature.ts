import { conversationKey } from "../../base/place.js";
import type { Feature, Parts } from "../../conversation/feature.js";
import { audienceOf, takeAnswer } from "./answers.js";
import { spendCodes } from "./codes.js";
import { mirrorCommand } from "./command.js";
import { mirrorData } from "./data.js";
import { Groups } from "./groups.js";
import { takeEdit, takeMessage } from "./listen.js";
import { MirroredMessages } from "./messages-table.js";
import { describe } from "./notices.js";
import { MIRROR } from "./texts.js";
import { mirrorTurn } from "./translate.js";
import { workUntilStopped } from "./work.js";

/**
 * Joins up to six channels across languages. A message is stored where it is heard (`listen`), translated by the
 * same process (`prepare`), and posted by whichever process serves each other channel (`post`).
 */
export const mirror: Feature = {
  name: "mirror",
  data: mirrorData,
  open({ store, now }): Parts {
    const groups = new Groups(store);
    return {
      commands: [mirrorCommand(groups, now)],
      kinds: [mirrorTurn],
      serve(bot, on): void {
        on("ready", () => workUntilStopped(bot, groups));
        on("message", (message) => takeMessage(bot, groups, message));
        on("edit", (message) => takeEdit(bot, groups, message));
        on("audience", (turn, shown, answer) => audienceOf(bot, groups, turn, shown, answer));
        on("sent", async (turn, text, part) => part && takeAnswer(bot, groups, turn, text, part));
        on("help", async ({ place, locale }) => {
          const group = await groups.of(place);
          return group && { about: MIRROR[locale].about(describe(group.others, locale)) };
        });
        on("erased", () => groups.wake());
        on("moved", () => groups.refresh());
        on("origins", (place, messages) =>
          store.of(MirroredMessages).originsOf(
            conversationKey(place),
            messages.map(({ id }) => id),
          ),
        );
        on("publicText", (text) => spendCodes(bot, text));
      },
    };
  },
};
