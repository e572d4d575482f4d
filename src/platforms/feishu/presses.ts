// A press on a card's button. The answer to its event is the toast.
import { z } from "zod";
import { waitAtMost } from "../../base/flow/async.js";
import { readPress } from "../buttons.js";
import { toPlainLine } from "./markdown.js";
import { buttonValue } from "./outgoing.js";
import { placeAt } from "./places.js";
import { ANSWER_WITHIN_MS, type Session } from "./session.js";
import { FEISHU } from "./texts.js";

const TOAST_LENGTH = 120;

const pressSchema = z.object({
  event_id: z.string(),
  operator: z.object({ open_id: z.string() }),
  action: z.object({ value: buttonValue }),
  context: z.object({ open_message_id: z.string(), open_chat_id: z.string() }),
});

type Press = z.infer<typeof pressSchema>;
type Notice = "notInGroup" | "notHere" | "failed";

interface Toast {
  type: "info" | "error";
  content: string;
  i18n?: Record<string, string>;
}

/** The event does not tell the member's language, but their client picks its own. */
function toastOf(notice: Notice): Toast {
  const [en_us, zh_cn, zh_tw] = [FEISHU.en[notice], FEISHU["zh-CN"][notice], FEISHU["zh-TW"][notice]];
  return { type: "error", content: en_us, i18n: { en_us, zh_cn, zh_tw, zh_hk: zh_tw } };
}

/** Resolves in time whatever happens. A command that takes longer goes on, and replies with a message. */
export async function answerPress(session: Session, event: unknown): Promise<{ toast?: Toast }> {
  const { sender, log, stopped } = session;
  const press = pressSchema.safeParse(event).data;
  if (!press) return { toast: toastOf("notHere") };

  let toast: Toast | undefined;
  let isAnswered = false;
  const show = (text: string): boolean => {
    const content = toPlainLine(text);
    if (isAnswered || content.length > TOAST_LENGTH) return false;
    toast = { type: "info", content };
    return true;
  };
  const tell = async (notice: Notice | undefined): Promise<void> => {
    if (!notice) return;
    toast = toastOf(notice);
    const text = `${FEISHU["zh-CN"][notice]}\n${FEISHU.en[notice]}`;
    if (isAnswered) await sender.send(placeAt(press.operator.open_id), { text }, { key: press.event_id });
  };
  const running = run(session, press, show)
    .catch((err: unknown): Notice => {
      log.error({ err }, "A button press was not run");
      return "failed";
    })
    .then(tell)
    .catch((err: unknown) => log.warn({ err }, "Could not say why a button press was not run"));

  const answered = waitAtMost(ANSWER_WITHIN_MS, running, stopped);
  sender.holdEdits(press.context.open_message_id, answered);
  await answered;
  isAnswered = true;
  return { toast };
}

/** Resolves to the reason if it was not run. */
async function run(
  { host, directory }: Session,
  { event_id: id, operator: { open_id }, action: { value }, context }: Press,
  toast: (text: string) => boolean,
): Promise<Notice | undefined> {
  const here = placeAt(value.channel);
  // A copy of the card elsewhere must not act on this conversation.
  if (here.server === undefined ? here.channel !== open_id : here.server !== context.open_chat_id)
    return "notHere";
  const place = value.actsOn === undefined ? here : placeAt(value.actsOn);
  const action = readPress(value.action, context.open_message_id, host.commands);
  const asking = { id, place: here, memberId: open_id, text: "", command: action.command, toast };
  if (!(await host.affords(asking))) return undefined;
  const [member, may, isMember] = await Promise.all([
    directory.member(open_id),
    directory.rightsOf(place, open_id),
    value.actsOn === undefined || directory.isMember(place.server ?? "", open_id),
  ]);
  // Otherwise old buttons would go on showing a group's history to someone who has left it.
  if (!isMember) return "notInGroup";
  const invocation = { id, ...action, place, member, may };
  await host.respond(invocation, { place: here, messageId: context.open_message_id, toast });
  return undefined;
}
