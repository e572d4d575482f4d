// What QQ sends about a message. Only the fields named here get any further, which leaves `auth_token` behind.
import { z } from "zod";

export const TYPE = { text: 0, card: 3, parts: 101, forward: 102, quote: 103 } as const;

const text = z.string().catch("");
const flag = z.boolean().catch(false);

const userSchema = z
  .object({
    id: text,
    member_openid: text,
    user_openid: text,
    username: text,
    member_role: text,
    bot: flag,
    is_you: flag,
    scope: text,
  })
  .transform((user) => ({
    id: user.member_openid || user.user_openid || user.id,
    name: user.username.trim(),
    role: user.member_role,
    isBot: user.bot,
    // A mention of everyone includes the bot, but is not meant for it.
    isThisBot: user.is_you && user.scope !== "all",
  }));

const attachmentSchema = z.object({
  url: text,
  filename: text,
  content_type: text,
  size: z.number().optional().catch(undefined),
  voice_wav_url: text,
  asr_refer_text: text,
});

/** Of a card's fields, those that a reader sees as words. The others are pictures. */
const CARD_FIELDS = ["title", "desc", "nickname", "address", "source", "jump_url"];

const cardSchema = z
  .object({ prompt: text, ark_name: text, fields: z.record(z.string(), text).catch({}) })
  .transform(({ prompt, ark_name, fields }) => ({
    name: ark_name,
    words: [prompt, ...CARD_FIELDS.map((name) => fields[name] ?? "")],
  }));

const partSchema = z.object({
  content: text,
  message_type: z.number().catch(TYPE.text),
  attachments: z.array(attachmentSchema.catch(attachmentSchema.parse({}))).catch([]),
  ark_data: cardSchema.optional().catch(undefined),
  msg_idx: text,
  author: userSchema.optional().catch(undefined),
});

/** A message, or one of its elements. */
export type Content = z.infer<typeof partSchema> & { msg_elements: Content[] };

/** Stands for an element that is malformed or too deep. */
const UNREADABLE: Content = { ...partSchema.parse({}), message_type: Number.NaN, msg_elements: [] };
const DEEPEST_ELEMENT = 10;

function elementsSchema(levels: number): z.ZodType<Content[]> {
  const element =
    levels > 0
      ? partSchema.extend({ msg_elements: elementsSchema(levels - 1) }).catch(UNREADABLE)
      : z.unknown().transform(() => UNREADABLE);
  return z.array(element).catch([]);
}

const sceneSchema = z
  .object({ ext: z.array(z.string()) })
  .catch({ ext: [] })
  .transform(({ ext }) => {
    const read = (name: string): string | undefined =>
      ext.find((entry) => entry.startsWith(`${name}=`))?.slice(name.length + 1) || undefined;
    return { index: read("msg_idx"), quotedIndex: read("ref_msg_idx") };
  });

export const messageSchema = partSchema.extend({
  id: z.string().min(1),
  author: userSchema.refine(({ id }) => id !== ""),
  group_openid: text,
  timestamp: text,
  mentions: z.array(userSchema).catch([]),
  msg_elements: elementsSchema(DEEPEST_ELEMENT),
  message_scene: sceneSchema,
});

export const readySchema = z.object({ session_id: z.string(), user: userSchema.optional().catch(undefined) });

export type User = z.infer<typeof userSchema>;
export type Attachment = z.infer<typeof attachmentSchema>;
export type Message = z.infer<typeof messageSchema>;
