// What QQ sends about a message. Only the fields named here get any further, which leaves `auth_token` behind.
import { z } from "zod";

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

const contentSchema = z.object({
  content: text,
  message_type: z.number().catch(0),
  attachments: z.array(attachmentSchema).catch([]),
  ark_data: z
    .object({ prompt: text, fields: z.object({ jump_url: text }).catch({ jump_url: "" }) })
    .optional()
    .catch(undefined),
});

const elementSchema = contentSchema.extend({ msg_idx: text, author: userSchema.optional().catch(undefined) });

const sceneSchema = z
  .object({ ext: z.array(z.string()) })
  .catch({ ext: [] })
  .transform(({ ext }) => {
    const read = (name: string): string | undefined =>
      ext.find((entry) => entry.startsWith(`${name}=`))?.slice(name.length + 1) || undefined;
    return { index: read("msg_idx"), quotedIndex: read("ref_msg_idx") };
  });

export const messageSchema = contentSchema.extend({
  id: z.string().min(1),
  author: userSchema.refine(({ id }) => id !== ""),
  group_openid: text,
  timestamp: text,
  mentions: z.array(userSchema).catch([]),
  msg_elements: z.array(elementSchema).catch([]),
  message_scene: sceneSchema,
});

export const readySchema = z.object({ session_id: z.string(), user: userSchema.optional().catch(undefined) });

export type User = z.infer<typeof userSchema>;
export type Attachment = z.infer<typeof attachmentSchema>;
export type Content = z.infer<typeof contentSchema>;
export type Message = z.infer<typeof messageSchema>;
