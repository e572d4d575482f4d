import { type Finding, failure, ok } from "../errors.js";
import { SECOND } from "../time/clock.js";
import { networkOf, type ProxySettings } from "./network.js";
import { parseNoProxy } from "./no-proxy.js";
import { netTexts } from "./texts.js";

const TIMEOUT_MS = 10 * SECOND;

/** A few words on why a request failed, with no address or credentials in them. */
export function networkFault(error: unknown): string {
  let fault = netTexts().noConnection;
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    const proxyStatus = /^Proxy response \((\d+)\)/.exec(cause.message)?.[1];
    if (proxyStatus) return netTexts().proxyAnswered(proxyStatus);
    if ("code" in cause && typeof cause.code === "string") fault = cause.code;
    else if (/^(Timeout|Abort)Error$/.test(cause.name)) fault = netTexts().timedOut;
  }
  return fault;
}

/** Tries the proxy by asking it for `targetUrl`. Any answer from there will do. */
export async function checkProxy(settings: ProxySettings, targetUrl: string): Promise<Finding> {
  if (!settings.HTTPS_PROXY) return ok(netTexts().noProxy);
  // Without its password.
  const proxy = new URL(settings.HTTPS_PROXY).origin;
  const target = new URL(targetUrl);
  if (parseNoProxy(settings.NO_PROXY ?? "")(target)) return ok(netTexts().exempt(proxy, target.host));
  try {
    const network = await networkOf(settings);
    const response = await network.fetch(target, {
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel();
    return ok(netTexts().reaches(proxy, target.host));
  } catch (error) {
    const fault = networkFault(error);
    const fix = fault.includes("407") ? netTexts().fixPassword : netTexts().fixProxy;
    return failure(netTexts().doesNotReach(proxy, target.host, fault), fix);
  }
}
