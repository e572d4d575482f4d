import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { Server } from "proxy-chain";
import { onTestFinished } from "vitest";

const PROXY_PASSWORD = "proxy@hush";

/** A real proxy with a password, which reaches loopback only. */
export async function startProxy() {
  const ports: number[] = [];
  const proxy = new Server({
    host: "127.0.0.1",
    port: 0,
    prepareRequestFunction: ({ username, password, hostname, port }) => {
      if (username !== "me" || password !== PROXY_PASSWORD || hostname !== "127.0.0.1")
        return { requestAuthentication: true };
      ports.push(port);
      return {};
    },
  });
  await proxy.listen();
  onTestFinished(() => proxy.close(true));
  return { proxy, ports, url: `http://me:${encodeURIComponent(PROXY_PASSWORD)}@127.0.0.1:${proxy.port}` };
}

/** An address at which every connection is dropped. */
export async function startDeadEnd() {
  const server = createServer((socket) => socket.resetAndDestroy());
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export const portOf = (url: string) => Number(new URL(url).port);
