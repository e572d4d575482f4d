import fc from "fast-check";
import { action, fromEnd, type Part, pick, recent, type Seat, seats } from "../../simulation/part.js";
import { everything, standing } from "../../simulation/talk.js";
import { SECOND } from "../../simulation/world/clock.js";
import {
  type Channel,
  FORUM,
  GENERAL,
  GROUP,
  isStaff,
  managerOf,
  type Person,
  STAFF,
  STAFF_ROLE,
} from "../../simulation/world/community.js";
import { COMMON_WORD } from "../../simulation/world/docs.js";
import { isPost, type Message, type Post } from "../../simulation/world/journal.js";
import {
  AFTER_THOUGHT,
  COMMON_QUESTION,
  FOR_A_PERSON,
  SLOWLY,
  UNCOVERED,
} from "../../simulation/world/model.js";
import type { World } from "../../simulation/world/world.js";
import { addSource, SEARCH } from "../knowledge/simulation.js";
import { checkDesks, deskOf } from "./simulation-checks.js";
import { checkTeaching, taughtIdOf } from "./simulation-teaching.js";

const people = fc.nat(29);
const oneIn = (count: number) => fc.nat(count - 1).map((drawn) => drawn === count - 1);
const questions = fc.constantFrom(
  COMMON_WORD,
  COMMON_WORD,
  "",
  UNCOVERED,
  FOR_A_PERSON,
  FOR_A_PERSON,
  `${COMMON_WORD} ${SLOWLY}`,
  `${AFTER_THOUGHT} ${FOR_A_PERSON}`,
  `${AFTER_THOUGHT} ${SEARCH}`,
);

const memberIn = ({ people }: Channel, who: number) =>
  pick(
    people.filter((one) => !isStaff(one)),
    who,
  );
const staffIn = ({ people }: Channel, who: number) => pick(people.filter(isStaff), who);

/** Where a desk is or was set up, so that actions meet. */
function desksOf({ journal }: World): Channel[] {
  return [
    ...new Set(
      journal.commands.filter(({ name }) => name === "helpdesk").map(({ channel }) => deskOf(channel)),
    ),
  ];
}

/** A channel itself, or the forum's latest post. */
function placeIn(world: World, desk: Channel): Channel {
  if (desk !== FORUM) return desk;
  const post = world.journal.threadsIn(FORUM).findLast((one) => !world.isDeleted(one));
  return post ?? world.openPost(managerOf(FORUM)).channel;
}

function inDesks<Entry extends Message | Post>(world: World, entries: readonly Entry[]): Entry[] {
  const desks = desksOf(world);
  return standing(entries).filter(({ channel }) => desks.includes(deskOf(channel)));
}

/** In a forum, it opens a post. */
function ask(world: World, desk: Channel, author: Person, text: string, isQuestion = true): Message {
  return desk === FORUM ? world.openPost(author, { text }) : world.write(author, desk, { text, isQuestion });
}

function press(world: World, author: Person, post: Post, command: string, which = 0): void {
  const button = pick(post.buttons?.filter((one) => one.command === command) ?? [], which);
  if (button) world.command(author, post.channel, command, button.options, { pressedOn: post });
}

function withButton(world: World, command: string, back: number): Post | undefined {
  return fromEnd(
    standing(world.journal.posts).filter(({ buttons }) => buttons?.some((one) => one.command === command)),
    back,
  );
}

/** An action at one of the desks, if there is any. */
function atDesk<Values>(
  weight: number,
  values: { [Name in keyof Values]: fc.Arbitrary<Values[Name]> },
  run: (world: World, desk: Channel, values: Values) => unknown,
) {
  return action(
    weight,
    { index: fc.nat(11), drawn: fc.record<Values>(values) },
    (world, { index, drawn }) => {
      const desk = pick(desksOf(world), index);
      return desk && run(world, desk, drawn as Values);
    },
  );
}

/** Staff, or now and then a member who tries the same: mostly at a desk, or else anywhere. */
const staffSeats: fc.Arbitrary<(world: World) => ReturnType<Seat> | undefined> = fc
  .record({ index: fc.nat(11), elsewhere: fc.option(seats, { freq: 2 }), who: people, isAnyone: oneIn(6) })
  .map(({ index, elsewhere, who, isAnyone }) => (world) => {
    const desk = pick(desksOf(world), index);
    if (!desk) return undefined;
    const channel = elsewhere?.(world).channel ?? placeIn(world, desk);
    return { channel, author: (!isAnyone && staffIn(channel, who)) || pick(channel.people, who) };
  });

function settingUp(opens: number, ...desks: Channel[]) {
  const values = {
    desk: fc.constantFrom(...desks),
    language: fc.constantFrom("en", "zh-CN"),
    answersAll: fc.boolean(),
    hasSource: fc.boolean(),
  };
  const setUp = action(0.3, values, async (world, { desk, language, answersAll, hasSource }) => {
    const [manager, channel] = [managerOf(desk), placeIn(world, desk)];
    if (hasSource) addSource(world, desk === FORUM ? GENERAL : desk, { here: desk === STAFF });
    const setting = world.command(manager, channel, "helpdesk", {
      language,
      ...(desk !== GROUP && { staff: STAFF_ROLE }),
    });
    await world.pass(SECOND, () => setting.reply !== undefined);
    if (desk !== FORUM)
      world.command(manager, channel, "settings", { answer_all: answersAll ? "on" : "off" });
  });
  return { ...setUp, opens };
}

const asking = [
  atDesk(
    10,
    { who: people, text: questions, isQuestion: fc.boolean() },
    (world, desk, { who, text, isQuestion }) => ask(world, desk, memberIn(desk, who), text, isQuestion),
  ),
  // A follow-up.
  action(5, { back: recent, text: questions, isQuestion: oneIn(5) }, (world, { back, ...writing }) => {
    const earlier = fromEnd(
      inDesks(world, world.journal.messages).filter(({ author }) => !isStaff(author)),
      back,
    );
    if (earlier) world.write(earlier.author, earlier.channel, writing);
  }),
  action(1, { back: recent, who: people, vote: fc.nat(1) }, (world, { back, who, vote }) => {
    const post = withButton(world, "feedback", back);
    if (post) press(world, pick(post.channel.people, who), post, "feedback", vote);
  }),
  // Ask a person, mostly by the asker.
  action(
    4,
    { back: recent, who: people, isOther: oneIn(6), how: fc.constantFrom("once", "twice", "typed") },
    (world, { back, who, isOther, how }) => {
      const post = withButton(world, "staff", back);
      const asker = world.journal.messages.find(({ id }) => id === post?.replyToId)?.author;
      if (!post || !asker) return;
      const author = isOther ? pick(post.channel.people, who) : asker;
      if (how === "typed") world.command(author, post.channel, "staff");
      else press(world, author, post, "staff");
      if (how === "twice") press(world, author, post, "staff");
    },
  ),
  // A flood of calls, by one member or several, which staff may keep up with.
  atDesk(0.4, { who: people, byTurns: fc.boolean(), isKeptUp: fc.boolean() }, async (world, desk, drawn) => {
    for (let count = 0; count < 7; count++) {
      const replyTo = ask(world, desk, memberIn(desk, drawn.who + (drawn.byTurns ? count : 0)), FOR_A_PERSON);
      await world.pass(3 * SECOND);
      if (drawn.isKeptUp) world.write(staffIn(desk, drawn.who), replyTo.channel, { replyTo });
    }
  }),
  action(0.4, { back: recent }, (world, { back }) => {
    const post = fromEnd(
      world.journal.threadsIn(FORUM).filter((one) => !world.isDeleted(one)),
      back,
    );
    if (post) world.delete(post);
  }),
];

const replying = [
  // Staff reply to a question, an answer or a call, or write after it. Some write Chinese, and some think better of it.
  action(
    6,
    {
      back: recent,
      who: people,
      isReply: fc.boolean(),
      deletesAfterMs: fc.constantFrom(0, 0, 0, 300, 1000, 3000),
    },
    async (world, { back, who, isReply, deletesAfterMs }) => {
      const earlier = fromEnd(inDesks(world, everything(world)), back);
      if (!earlier) return;
      const { channel } = earlier;
      const reply = world.write(staffIn(channel, who), channel, { replyTo: isReply ? earlier : undefined });
      if (deletesAfterMs === 0 || channel === GROUP) return;
      await world.pass(deletesAfterMs);
      world.delete(channel, [reply]);
    },
  ),
  action(2, { seat: staffSeats, closes: fc.boolean() }, async (world, { seat, closes }) => {
    const { author, channel } = seat(world) ?? {};
    if (!author || !channel) return;
    const list = world.command(author, channel, "questions");
    await world.pass(SECOND, () => list.reply !== undefined);
    const close = /^ +`(\w+)`/m.exec(list.reply?.text ?? "")?.[1];
    if (closes && close) world.command(author, channel, "questions", { close });
  }),
];

const mishaps = fc.record({
  /** It begins as the message is sent, or after this long if that is sooner. */
  afterMs: fc.constantFrom(0, 300, 850, 3000, 3000, 3000),
  kind: fc.constantFrom("kill", "kill", "loses responses", "breaks down", "down", "locked", "model"),
  points: fc.nat(5),
  seconds: fc.constantFrom(2, 6, 90),
});

/** A call or a translation is under way for a second, which faults at random times would seldom hit. */
const troubled = atDesk(
  3,
  { who: people, mishap: mishaps, hits: fc.constantFrom("call", "call", "reply", "deleted reply") },
  async (world, desk, { who, mishap: { afterMs, kind, points, seconds }, hits }) => {
    const asker = memberIn(desk, who);
    const question = ask(world, desk, asker, FOR_A_PERSON);
    const { channel } = question;
    const translated = desk.people.find((one) => isStaff(one) && one.writesChinese !== asker.writesChinese);
    if (hits !== "call") await world.pass(2 * SECOND);
    const reply = hits !== "call" && translated && world.write(translated, channel, { replyTo: question });
    const { attempts } = world.journal;
    const earlier = attempts.length;
    await world.pass(afterMs, () => attempts.slice(earlier).some(({ text }) => /^(🙋|🌐) \*\*/.test(text)));
    world.note(
      () => `▶ trouble (${kind === "kill" ? `a kill after ${points} points` : kind}) for ${seconds} s`,
    );
    if (kind === "kill") world.killAfter(points, seconds * SECOND);
    else if (kind === "locked") world.faults.begin("database", kind, seconds * SECOND);
    else if (kind === "model") world.faults.begin(kind, "unavailable", seconds * SECOND);
    else if (!world.faults.now(asker.platform)) world.faults.begin(asker.platform, kind, seconds * SECOND);
    if (!reply || hits === "reply" || desk === GROUP) return;
    await world.pass(1500);
    world.delete(channel, [reply]);
  },
);

const everywhere = fc.constantFrom<Record<string, string>>({}, {}, {}, { everywhere: "on" });
const newAnswer = (world: World) => `The ${COMMON_WORD} says ${world.newId("tip")}.`;

const teaching = [
  // An answer is removed or corrected after a turn has found it, and while a slow one is running.
  atDesk(
    1,
    { who: people, elsewhere: seats, isRemoved: fc.boolean() },
    async (world, desk, { who, elsewhere, isRemoved }) => {
      const [teacher, place] = [staffIn(desk, who), placeIn(world, desk)];
      const lesson = world.command(teacher, place, "teach", {
        question: COMMON_QUESTION,
        answer: newAnswer(world),
      });
      await world.pass(SECOND, () => lesson.reply !== undefined);
      const id = taughtIdOf(lesson);
      if (!id) return;
      const { author, channel } = elsewhere(world);
      ask(world, desk, memberIn(desk, who), `${SLOWLY} ${SEARCH}`);
      world.write(author, channel, { isQuestion: true, text: `${SLOWLY} ${SEARCH}` });
      await world.pass(2 * SECOND);
      world.command(teacher, place, "teach", isRemoved ? { remove: id } : { id, answer: newAnswer(world) });
    },
  ),
  // The same question again replaces its answer.
  action(3, { seat: staffSeats, topic: fc.nat(2), everywhere }, (world, { seat, topic, everywhere }) => {
    const { author, channel } = seat(world) ?? {};
    const question = `${COMMON_QUESTION} ${topic}`;
    if (author && channel)
      world.command(author, channel, "teach", { question, answer: newAnswer(world), ...everywhere });
  }),
  action(
    2,
    { back: recent, who: people, isAny: oneIn(4), everywhere },
    (world, { back, who, isAny, everywhere }) => {
      const all = inDesks(world, everything(world));
      const target = fromEnd(isAny ? all : all.filter((one) => !isPost(one) && isStaff(one.author)), back);
      if (target)
        world.command(staffIn(target.channel, who), target.channel, "teach", everywhere, { target });
    },
  ),
  action(
    3,
    {
      back: recent,
      seat: fc.option(staffSeats, { freq: 2 }),
      verb: fc.constantFrom("remove", "remove", "correct", "open", "show"),
    },
    (world, { back, seat, verb }) => {
      const lesson = fromEnd(world.journal.commands.filter(taughtIdOf), back);
      const id = lesson && taughtIdOf(lesson);
      if (!id) return;
      const { author, channel } = seat?.(world) ?? lesson;
      const options = {
        remove: { remove: id },
        correct: { id, answer: newAnswer(world) },
        open: { id, everywhere: "on" },
        show: { id },
      };
      if (!world.isDeleted(channel)) world.command(author, channel, "teach", options[verb]);
    },
  ),
  action(1, { seat: staffSeats }, (world, { seat }) => {
    const { author, channel } = seat(world) ?? {};
    if (author && channel) world.command(author, channel, "teach");
  }),
];

/** Everyone in the desk's server looks at both lists from an open channel, when there is something on them. */
const prying = atDesk(
  1,
  { who: people, isBlocked: fc.boolean() },
  async (world, desk, { who, isBlocked }) => {
    const { author, channel } = ask(world, desk, memberIn(desk, who), UNCOVERED);
    world.command(managerOf(desk), channel, "teach", { question: COMMON_QUESTION, answer: newAnswer(world) });
    await world.pass(2 * SECOND);
    if (isBlocked) world.command(managerOf(desk), channel, "block", { member: author.id });
    await world.pass(2 * SECOND);
    const open = desk === GROUP ? GROUP : GENERAL;
    for (const reader of open.people)
      for (const name of ["questions", "teach"]) world.command(reader, open, name);
  },
);

export const helpDesk: Part = {
  actions: [
    settingUp(0.3, FORUM),
    settingUp(0.35, GENERAL, GROUP),
    settingUp(0.15, STAFF),
    atDesk(0.4, {}, (world, desk) =>
      world.command(managerOf(desk), placeIn(world, desk), "helpdesk", { off: "on" }),
    ),
    ...asking,
    ...replying,
    ...teaching,
    troubled,
    prying,
  ],

  *check(outcome) {
    yield* checkDesks(outcome);
    yield* checkTeaching(outcome);
  },
};
