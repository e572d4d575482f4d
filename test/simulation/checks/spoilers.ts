// What a member hid is never shown in the open, whatever cuts, copies or lists it.
import fc from "fast-check";
import { withoutSpoilers } from "../../../src/base/text/marks.js";
import { action, type Part, seats } from "../part.js";

const SECRET = "hush";

export const spoilers: Part = {
  actions: [
    action(
      2,
      { seat: seats, words: fc.constantFrom(1, 1, 30, 500), isQuestion: fc.boolean() },
      (world, drawn) => {
        const { author, channel } = drawn.seat(world);
        const text = `||${`${SECRET} `.repeat(drawn.words).trim()}||`;
        world.write(author, channel, { text, isQuestion: drawn.isQuestion });
      },
    ),
  ],

  *check({ world }) {
    for (const { id, channel, history } of world.journal.posts) {
      // Of the simulated platforms only Discord hides spoilers, so that both ways are tried.
      const shown = (text: string) => (channel.place.platform === "discord" ? withoutSpoilers(text) : text);
      if (history.some(({ text, file = "" }) => shown(text.replace(file, "")).includes(SECRET)))
        yield { kind: "a spoiler was shown", detail: id };
    }
  },
};
