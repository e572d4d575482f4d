// An app's id and secret, which have to fit together.
import type { Variables } from "./environment.js";
import { CREDENTIALS, configSchema, type PlatformName } from "./schema.js";
import { configTexts } from "./texts.js";

interface CredentialFault {
  /** The settings with which nobody can log in. */
  names: string[];
  message: string;
  isMissing: boolean;
}

/** No secret looks like an id. */
const IS_APP_ID: Partial<Record<PlatformName, (text: string) => boolean>> = {
  Feishu: (text) => configSchema.shape.FEISHU_APP_ID.safeParse(text).success,
  QQ: (text) => /^\d{5,12}$/.test(text.normalize("NFKC")),
};

export function credentialFault(platform: PlatformName, variables: Variables): CredentialFault | undefined {
  const [idName, secretName] = CREDENTIALS[platform];
  if (!secretName) return undefined;
  const [id, secret] = [variables[idName], variables[secretName]];
  if (!id && !secret) return undefined;
  if (!id || !secret) {
    const [given, missing] = id ? [idName, secretName] : [secretName, idName];
    return { names: [missing], message: configTexts().halfAPair(missing, given), isMissing: true };
  }
  const isId = IS_APP_ID[platform];
  if (!isId?.(secret)) return undefined;
  if (isId(id))
    return { names: [secretName], message: configTexts().idAsSecret(secretName), isMissing: false };
  return {
    names: [idName, secretName],
    message: configTexts().swapped(idName, secretName),
    isMissing: false,
  };
}
