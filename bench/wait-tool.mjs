import { setTimeout as sleep } from "node:timers/promises";
import { defineTool, z } from "liaobot";

export default defineTool({
  name: "wait",
  description: "Takes half a second.",
  input: z.object({ n: z.number() }),
  recovery: "safe",
  run: () => sleep(500, "done"),
});
