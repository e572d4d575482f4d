import fc from "fast-check";
import { action, type Part, seats } from "../../simulation/part.js";
import { SECOND } from "../../simulation/world/clock.js";
import { toolRequest } from "../../simulation/world/model.js";

/** `checks/caps.ts` counts what the service has charged. The largest batch costs more than a small budget. */
export const webSearch: Part = {
  actions: [
    action(2, { seat: seats, count: fc.constantFrom(1, 3, 20) }, (world, { seat, count }) => {
      const { author, channel } = seat(world);
      const inputs = Array.from({ length: count }, (_, index) => ({ query: `$ ${index}` }));
      world.write(author, channel, { isQuestion: true, text: toolRequest("search_web", ...inputs) });
    }),
    action(
      0.5,
      { kind: fc.constantFrom("refuses" as const, "loses responses" as const) },
      (world, { kind }) => {
        world.note(() => `▶ the search service ${kind}`);
        world.faults.begin("search", kind, 20 * SECOND);
      },
    ),
  ],
};
