import { SetupError } from "../../base/errors.js";
import { partsOf } from "../../base/id-list.js";
import { operatorLocale } from "../../base/locale/operator.js";
import { type Place, serverKey } from "../../base/place.js";
import { readId } from "../../config/id-fields.js";
import { platformNamed } from "../../config/platform-names.js";
import { withinReach } from "../../conversation/access/reach.js";
import { type SettingsInForce, settingsIn } from "../../conversation/channel-settings.js";
import { type Desk, DesksTable } from "../../features/helpdesk/desks-table.js";
import { type Taught, TaughtTable } from "../../features/helpdesk/taught-table.js";
import type { Store } from "../../store/store.js";
import { noPlatform } from "./platform.js";
import { evalTexts } from "./texts.js";

/** Stands for a platform, server or channel that is none of the bot's. */
const NOWHERE = "eval";

/** Where the questions are asked, and what the bot has stored for there. */
export interface Scope {
  desk: Desk;
  /** False if the desk is only made up for the run. */
  isRealDesk: boolean;
  /** The channel's persona and model. */
  settings: SettingsInForce;
  taught: Taught[];
}

/** @param typed a help desk's channel or a server, as `platform:id`. Without it, a server that has nothing of its own. */
export async function scopeOf(store: Store, typed: string | undefined): Promise<Scope> {
  const [platform, [id = NOWHERE]] =
    typed === undefined ? [NOWHERE, []] : partsOf(readId(typed.trim()) ?? "");
  if (typed !== undefined && !platformNamed(platform)) throw new SetupError(evalTexts().badScope);
  const real = (await store.of(DesksTable).onPlatform(platform)).find(({ place }) => place.channel === id);
  const place: Place = real?.place ?? { platform, server: id, channel: NOWHERE, parents: [], route: 0 };
  const taught = await store.of(TaughtTable).of(serverKey(place) ?? "");
  return {
    desk: real ?? { place, language: operatorLocale(), since: 0 },
    isRealDesk: real !== undefined,
    settings: await settingsIn(store, place),
    taught: await withinReach(noPlatform(platform), place, taught),
  };
}
