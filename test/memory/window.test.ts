import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { turnsToDrop } from "../../src/memory/window.js";
import { estimateTokens, headTokens } from "../../src/models/tokens.js";

const sum = (sizes: number[]) => sizes.reduce((total, size) => total + size, 0);
const windows = fc.record({
  sizes: fc.array(fc.integer({ min: 1, max: 900 }), { maxLength: 60 }),
  room: fc.integer({ min: 100, max: 8000 }),
  incoming: fc.integer({ min: 0, max: 4000 }),
});

describe("turnsToDrop", () => {
  it("leaves what fits, and otherwise cuts to under half or to the latest turn", () => {
    fc.assert(
      fc.property(windows, ({ sizes, room, incoming }) => {
        const kept = sizes.slice(turnsToDrop(sizes, room, incoming));
        expect(sum(kept)).toBeLessThanOrEqual(Math.max(0, room - incoming));
        if (sum(sizes) + incoming <= room) expect(kept).toEqual(sizes);
        else expect(kept.length <= 1 || sum(kept) < room / 2).toBe(true);
      }),
    );
  });

  it("drops nothing more when asked again", () => {
    fc.assert(
      fc.property(windows, ({ sizes, room, incoming }) => {
        expect(turnsToDrop(sizes.slice(turnsToDrop(sizes, room, incoming)), room, incoming)).toBe(0);
      }),
    );
  });
});

describe("token estimates", () => {
  it("count a Chinese character as a token or more", () => {
    expect(estimateTokens("字".repeat(100))).toBeGreaterThanOrEqual(100);
    expect(estimateTokens("word ".repeat(100))).toBeLessThan(200);
  });

  it("cut text within a limit, between characters", () => {
    fc.assert(
      fc.property(fc.string({ unit: "binary" }), fc.nat(20), (text, limit) => {
        const kept = headTokens(text, limit);
        expect(text.startsWith(kept) && estimateTokens(kept) <= limit && !/\p{Surrogate}/u.test(kept)).toBe(
          true,
        );
      }),
    );
  });
});
