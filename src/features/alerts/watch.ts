import { localDay } from "../../base/time/wall-clock.js";
import type { Services } from "../../conversation/bot.js";
import type { Station } from "../../conversation/feature.js";
import { Board } from "./board.js";
import { Lookout } from "./lookout.js";
import { Recipient } from "./recipient.js";

/** Resolves to one round of the watch: look, then tell each operator what is new to them. */
export async function startWatch(
  services: Services,
  stations: readonly Station[],
): Promise<() => Promise<void>> {
  const { access, config, log, now } = services;
  const board = new Board();
  const lookout = new Lookout(services, stations, board);
  const recipients = stations.flatMap(({ platform: { name, tell } }) =>
    access
      .operatorsOn(name)
      .flatMap((id) => (tell ? new Recipient(services, `${name}:${id}`, (text) => tell(id, text)) : [])),
  );
  for (const recipient of recipients)
    await recipient.recall(board).catch((err: unknown) => log.warn({ err }, "an alert may be repeated"));

  return async (): Promise<void> => {
    const today = localDay(now(), config.TIMEZONE);
    const canStore = await lookout.look(today);
    await Promise.all(recipients.map((recipient) => recipient.update(board, today, canStore)));
  };
}
