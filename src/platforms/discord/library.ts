// To `import` discord.js, Node first scans all its sources for their exports, which takes a tenth of the start.
import { createRequire } from "node:module";
import type * as Discord from "discord.js";

export const {
  ApplicationCommandOptionType,
  ApplicationCommandType,
  ApplicationFlags,
  ApplicationIntegrationType,
  AttachmentFlags,
  ButtonStyle,
  ChannelType,
  Client,
  ComponentType,
  DiscordAPIError,
  EmbedType,
  Events,
  GatewayCloseCodes,
  GatewayDispatchEvents,
  GatewayIntentBits,
  HTTPError,
  InteractionContextType,
  InteractionResponseType,
  InteractionType,
  MessageFlags,
  messageLink,
  MessageType,
  Options,
  OverwriteType,
  PermissionFlagsBits,
  PermissionsBitField,
  RateLimitError,
  RequestMethod,
  REST,
  RESTJSONErrorCodes,
  Routes,
  SimpleShardingStrategy,
  SnowflakeUtil,
  Status,
  TeamMemberMembershipState,
  TeamMemberRole,
}: typeof Discord = createRequire(import.meta.url)("discord.js");

export type Client = Discord.Client;
export type ComponentType = Discord.ComponentType;
export type DiscordAPIError = Discord.DiscordAPIError;
export type InteractionResponseType = Discord.InteractionResponseType;
export type RequestMethod = Discord.RequestMethod;
export type REST = Discord.REST;
export type SimpleShardingStrategy = Discord.SimpleShardingStrategy;
