import { parseJson } from "../base/json.js";
import { VERSION } from "../base/version.js";
import { isErrorBody, readErrorBody } from "./faults.js";
import { isHostedBy, PRESETS } from "./providers.js";
import { type ModelSettings, NO_KEY } from "./settings.js";

/** The `fetch` for a provider's SDK. It sends our headers, and gives every error the shape that the SDKs keep. */
export function providerFetch(settings: ModelSettings): typeof fetch {
  const send = settings.fetch ?? fetch;
  const ours = Object.entries(headersFor(settings));
  return async (url, init = {}) => {
    const headers = new Headers(init.headers);
    for (const [name, value] of ours) headers.set(name, value);
    // Following a redirect could send the key to another server.
    const response = await send(url, { ...init, headers, redirect: "manual" });
    const type = response.headers.get("content-type") ?? "";
    if (response.ok && !type.includes("json")) return response;

    const text = await response.text();
    // A gateway's error page says what matters in its title.
    const body = parseJson(text) ?? /<title>([^<]*)/i.exec(text)?.[1] ?? text;
    if (response.ok && !isErrorBody(body)) return new Response(text || null, response);
    const error = readErrorBody(body);
    // The SDKs see no error under HTTP 200.
    const status = response.ok ? Number(error.code?.match(/^[45]\d\d$/)?.[0] ?? 502) : response.status;
    return new Response(JSON.stringify({ error }), { status, headers: response.headers });
  };
}

function headersFor({ protocol, apiKey, baseUrl, workspaceId }: ModelSettings): Record<string, string> {
  const key = apiKey || NO_KEY;
  // Anthropic itself may refuse two credentials, so it gets only what its SDK sends.
  const isAnthropic = isHostedBy(PRESETS.get("anthropic"), baseUrl);
  return {
    authorization: `Bearer ${key}`,
    // Relays behind Cloudflare block the SDKs by name.
    ...(!isAnthropic && { "user-agent": `liaobot/${VERSION}` }),
    // Servers that imitate Anthropic read the key from one header or the other.
    ...(protocol === "anthropic" && !isAnthropic && { "x-api-key": key }),
    ...(protocol === "anthropic" && workspaceId && { "anthropic-workspace-id": workspaceId }),
  };
}
