import type {
  APIApplicationCommand,
  APIApplicationCommandBasicOption,
  RESTPostAPIApplicationCommandsJSONBody as Registration,
} from "discord.js";
import type { Localized } from "../../base/locale/catalogue.js";
import { clip } from "../../base/text/clip.js";
import { type CommandSpec, isMenuOnly, type OptionSpec, worksInDirectChats } from "../command.js";
import { codeOf } from "./api.js";
import {
  ApplicationCommandOptionType,
  ApplicationCommandType,
  ApplicationIntegrationType,
  InteractionContextType,
  PermissionFlagsBits,
  Routes,
} from "./library.js";
import type { Session } from "./session.js";

export const TEXT_LENGTH = 100;
export const MOST_CHOICES = 25;
const MENU_LENGTH = 32;
/** An application with Activities has an Entry Point command, which an overwrite must keep. */
const ENTRY_POINT_REMOVED = 50240;

type Translations = Record<"zh-CN" | "zh-TW", string>;

function translations(text: Localized, length: number): Translations {
  return { "zh-CN": clip(text["zh-CN"], length), "zh-TW": clip(text["zh-TW"], length) };
}

function named(text: Localized, length: number): { name: string; name_localizations: Translations } {
  return { name: clip(text.en, length), name_localizations: translations(text, length) };
}

function described(text: Localized): { description: string; description_localizations: Translations } {
  return {
    description: clip(text.en, TEXT_LENGTH),
    description_localizations: translations(text, TEXT_LENGTH),
  };
}

/** The name under which Discord knows a command's entry in a message's menu. */
export function menuName({ messageMenu }: CommandSpec): string | undefined {
  return messageMenu && named(messageMenu, MENU_LENGTH).name;
}

function toOption({
  name,
  description,
  required = false,
  choices,
  suggests,
  namesMember,
  namesRole,
  takesFile,
  isFlag,
}: OptionSpec): APIApplicationCommandBasicOption {
  const option = {
    type: ApplicationCommandOptionType.String,
    name,
    required,
    ...described(description),
  } as const;
  if (namesMember) return { ...option, type: ApplicationCommandOptionType.User };
  if (namesRole) return { ...option, type: ApplicationCommandOptionType.Role };
  if (takesFile) return { ...option, type: ApplicationCommandOptionType.Attachment };
  if (isFlag) return { ...option, type: ApplicationCommandOptionType.Boolean };
  if (suggests) return { ...option, autocomplete: true };
  // A list that Discord would refuse leaves the option as free text, not the bot without commands.
  if (!choices || choices.length > MOST_CHOICES) return option;
  return { ...option, choices: choices.map(({ value, label }) => ({ value, ...named(label, TEXT_LENGTH) })) };
}

/**
 * What a member needs to see and run a command in a server, unless its administrators say otherwise. Staff may
 * hold no permission, so theirs are open. An operator who holds none uses a direct message, where none applies.
 */
const PERMISSIONS: Partial<Record<NonNullable<CommandSpec["shownTo"]>, bigint>> = {
  moderator: PermissionFlagsBits.ManageMessages,
  manager: PermissionFlagsBits.ManageGuild,
  operator: PermissionFlagsBits.ManageGuild,
};

function toRegistrations(spec: CommandSpec): Registration[] {
  const { Guild, BotDM } = InteractionContextType;
  const where = {
    contexts: worksInDirectChats(spec) ? [Guild, BotDM] : [Guild],
    default_member_permissions: (spec.shownTo && PERMISSIONS[spec.shownTo]?.toString()) ?? null,
    integration_types: [ApplicationIntegrationType.GuildInstall],
  };
  const inMenu: Registration[] = spec.messageMenu
    ? [{ ...where, type: ApplicationCommandType.Message, ...named(spec.messageMenu, MENU_LENGTH) }]
    : [];
  if (isMenuOnly(spec)) return inMenu;
  const options = spec.options.map(toOption).sort((a, b) => Number(b.required) - Number(a.required));
  const slash: Registration = {
    ...where,
    type: ApplicationCommandType.ChatInput,
    name: spec.name,
    ...described(spec.description),
    options,
  };
  return [slash, ...inMenu];
}

/** Never rejects: without commands the bot still chats. */
export async function registerCommands(session: Session, specs: readonly CommandSpec[]): Promise<void> {
  const { api, applicationId } = session;
  const route = Routes.applicationCommands(applicationId);
  const own = specs.flatMap(toRegistrations);
  try {
    await api.put(route, { body: own }).catch(async (error: unknown) => {
      if (codeOf(error) !== ENTRY_POINT_REMOVED) throw error;
      const all = await api.get<APIApplicationCommand[]>(route, { with_localizations: "true" });
      const kept = all.filter(({ type }) => type === ApplicationCommandType.PrimaryEntryPoint);
      await api.put(route, { body: [...own, ...kept] });
    });
  } catch (err) {
    session.log.error({ err }, "Could not register the commands with Discord. The next start tries again.");
  }
}
