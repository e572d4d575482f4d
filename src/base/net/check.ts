import { type Finding, messageOf } from "../errors.js";
import { SECOND } from "../time/clock.js";
import { createNetwork, type ProxySettings } from "./network.js";
import { parseNoProxy } from "./no-proxy.js";

const TIMEOUT_MS = 10 * SECOND;

/** A few words on why a request failed, with no address or credentials in them. */
export function networkFault(error: unknown): string {
  let fault = "no connection";
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    const proxyStatus = /^Proxy response \((\d+)\)/.exec(cause.message)?.[1];
    if (proxyStatus) return `the proxy answered ${proxyStatus}`;
    if ("code" in cause && typeof cause.code === "string") fault = cause.code;
    else if (/^(Timeout|Abort)Error$/.test(cause.name)) fault = "timed out";
  }
  return fault;
}

/** Tries the proxy by asking it for `targetUrl`. Any answer from there will do. */
export async function checkProxy(settings: ProxySettings & { targetUrl: string }): Promise<Finding> {
  if (!settings.proxyUrl) return { status: "ok", detail: "No proxy is set." };
  const { parseProxyUrl } = await import("./proxy.js");
  let proxy: string;
  try {
    proxy = parseProxyUrl(settings.proxyUrl).origin;
  } catch (error) {
    return { status: "failure", detail: "HTTPS_PROXY cannot be used.", fix: messageOf(error) };
  }

  const target = new URL(settings.targetUrl);
  if (parseNoProxy(settings.noProxy ?? "")(target)) {
    return { status: "ok", detail: `The proxy ${proxy} was not tried: NO_PROXY names ${target.host}.` };
  }
  try {
    const network = await createNetwork(settings);
    const response = await network.fetch(target, {
      redirect: "manual",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await response.body?.cancel();
    return { status: "ok", detail: `The proxy ${proxy} reaches ${target.host}.` };
  } catch (error) {
    const fault = networkFault(error);
    return {
      status: "failure",
      detail: `The proxy ${proxy} does not reach ${target.host} (${fault}).`,
      fix: fault.endsWith("407")
        ? "Put the right user name and password in HTTPS_PROXY: http://user:password@host:port."
        : "Check that the proxy is running and that HTTPS_PROXY names its HTTP port. In a container, 127.0.0.1 is the container itself.",
    };
  }
}
