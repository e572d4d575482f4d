// Sending, recalling and uploading, under QQ's rules.
import { createHash, randomUUID } from "node:crypto";
import { type Chat, mistake, newIds, type Posted, Refusal, type World } from "./world.js";

export interface Body {
  msg_type?: number;
  content?: string;
  markdown?: { content: string };
  media?: { file_info: string };
  message_reference?: { message_id: string };
  msg_id?: string;
  msg_seq?: number;
  [field: string]: unknown;
}

interface Upload {
  chat: Chat;
  declared: Body;
  parts: Map<number, Buffer>;
  finished: Set<number>;
}

const MINUTE = 60_000;
const REPLIES = { groups: { count: 5, ms: 5 * MINUTE }, users: { count: 4, ms: 60 * MINUTE } };
/** As Tencent's own clients have it. */
const LONGEST = 5000;
const digest = (algorithm: string, bytes: Buffer) => createHash(algorithm).update(bytes).digest("hex");

function pingsIn(text: string) {
  const tags = /<qqbot-at-user id="(\w+)"|<@!?(\w+)>|(@everyone|<qqbot-at-everyone)|<qqbot-cmd-|mqqapi:\/\//g;
  return [...text.matchAll(tags)].map(([, long, short, all]) => long ?? short ?? (all ? "all" : "command"));
}

export function createMessages(world: World) {
  const pairs = new Set<string>();
  const uploads = new Map<string, Upload>();
  const merged = new Map<string, { chat: Chat; file: Posted["file"] }>();

  function checkReply(chat: Chat, { msg_id = "", msg_seq = 1 }: Body) {
    const prompt = world.said.get(msg_id);
    if (prompt?.chat !== chat) throw mistake("msg_id is not a message of this chat", 40034024);
    if (pairs.has(`${msg_id} ${msg_seq}`)) throw new Refusal(40054005);
    if (world.now() - prompt.at > REPLIES[chat.kind].ms) throw new Refusal(40034005);
    if (world.posted.filter(({ replyTo }) => replyTo === msg_id).length >= REPLIES[chat.kind].count)
      throw new Refusal(40034128);
    if (world.rules.refusalsSpendSeq) pairs.add(`${msg_id} ${msg_seq}`);
  }

  function checkUnprompted(chat: Chat) {
    if (!chat.takesUnprompted) throw new Refusal(chat.kind === "groups" ? 40034105 : 40054013);
    const within = (ms: number) =>
      world.posted.filter(({ replyTo, at }) => !replyTo && world.now() - at < ms);
    const here = (ms: number) => within(ms).filter((one) => one.chat === chat).length;
    if (within(MINUTE).length >= 30 || here(MINUTE) >= 20 || here(1440 * MINUTE) >= chat.unpromptedPerDay)
      throw new Refusal(40034100);
  }

  function contentOf(chat: Chat, { msg_type: type, content, markdown, media }: Body) {
    if (type === 7) {
      const found = merged.get(media?.file_info ?? "");
      if (found?.chat !== chat) throw mistake("file_info is not of this chat", 304080);
      return { type, text: "", file: found.file };
    }
    const text = type === 0 && !markdown ? content : type === 2 && !content ? markdown?.content : undefined;
    if (type === undefined || !text?.trim()) throw mistake(`msg_type ${type} without its content`, 22006);
    if (type === 2 && !world.rules.markdown) throw new Refusal(40034012);
    if (text.length > LONGEST) throw new Refusal(40054007);
    if (!world.rules.links && /https?:\/\/|[a-z\d]\.[a-z]{2}/i.test(text)) throw new Refusal(40054010);
    if (type === 2 && /!\[[^\]]*\][([]/.test(text)) throw mistake("QQ was made to fetch a picture");
    return { type, text };
  }

  function send(chat: Chat, body: Body) {
    const { msg_id: replyTo, msg_seq: seq, message_reference: reference } = body;
    if (replyTo === undefined) checkUnprompted(chat);
    else checkReply(chat, body);
    const quotable = [...world.said.values(), ...world.posted].filter((one) => one.chat === chat);
    const quoted = reference && quotable.find(({ index }) => index === reference.message_id)?.id;
    if (reference && !quoted) throw mistake("message_reference is no index in this chat");
    if (reference && body.markdown) throw mistake("Some clients show a Markdown message with a quote twice");
    const content = contentOf(chat, body);
    const [ids, at, pings] = [newIds(), world.now(), pingsIn(content.text)];
    pairs.add(`${replyTo} ${seq ?? 1}`);
    world.posted.push({
      ...ids,
      ...content,
      chat,
      author: world.bot,
      at,
      attachments: [],
      replyTo,
      seq,
      quoted,
      pings,
    });
    return { id: ids.id, timestamp: new Date(at).toISOString(), ext_info: { ref_idx: ids.index } };
  }

  function recall(chat: Chat, id: string) {
    const message = world.posted.find((one) => one.id === id && one.chat === chat);
    if (!message) throw mistake("No such message of the bot's", 40061002);
    if (world.now() - message.at > 2 * MINUTE) throw new Refusal(40064004);
    message.isRecalled = true;
  }

  function prepare(chat: Chat, declared: Body) {
    if (!world.rules.uploads) throw new Refusal(11253, 403);
    for (const field of ["file_size", "file_name", "md5", "sha1", "md5_10m"])
      if (typeof declared[field] !== "string") throw mistake(`${field} must be text`);
    const upload_id = randomUUID();
    uploads.set(upload_id, { chat, declared, parts: new Map(), finished: new Set() });
    const { partBytes } = world.rules;
    const parts = Array.from({ length: Math.ceil(Number(declared.file_size) / partBytes) }, (_, at) => ({
      index: at + 1,
      presigned_url: `${world.url}/cos/${upload_id}/${at + 1}?sign=x`,
      block_size: String(partBytes),
    }));
    return { upload_id, block_size: String(partBytes), parts: parts.reverse() };
  }

  function uploadOf(id: unknown) {
    const upload = uploads.get(String(id));
    if (!upload) throw mistake("No such upload");
    return upload;
  }

  function finishPart(_: Chat, { upload_id, part_index, block_size, md5 }: Body) {
    const { parts, finished } = uploadOf(upload_id);
    const part = parts.get(Number(part_index));
    if (!part || block_size !== String(part.length) || md5 !== digest("md5", part))
      throw mistake("A wrong part");
    finished.add(Number(part_index));
  }

  function merge(chat: Chat, { upload_id, srv_send_msg, file_name, file_type }: Body) {
    const { parts, finished, declared } = uploadOf(upload_id);
    const bytes = Buffer.concat([...finished].sort((a, b) => a - b).flatMap((at) => parts.get(at) ?? []));
    if (declared.md5 !== digest("md5", bytes) || declared.sha1 !== digest("sha1", bytes))
      throw mistake("The parts do not make up the file");
    if (srv_send_msg) throw mistake("The file was sent unprompted");
    const file_info = randomUUID();
    merged.set(file_info, { chat, file: { name: String(file_name), type: Number(file_type), bytes } });
    return { file_uuid: randomUUID(), file_info, ttl: 300 };
  }

  const posts: Record<string, (chat: Chat, body: Body) => unknown> = {
    messages: send,
    upload_prepare: prepare,
    upload_part_finish: finishPart,
    files: merge,
  };
  const putPart = (id: string, index: number, bytes: Buffer) => void uploadOf(id).parts.set(index, bytes);
  return { posts, recall, putPart };
}
