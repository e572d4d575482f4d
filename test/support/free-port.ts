import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";

/** A loopback port that nothing listens on. */
export async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
