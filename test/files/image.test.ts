import { randomBytes } from "node:crypto";
import fc from "fast-check";
import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { fitsModels, layOut } from "../../src/files/image-size.js";
import { inspectFile } from "../../src/files/inspect.js";
import { bmp, heic } from "../support/images.js";

const blank = (width: number, height: number, background = "white") =>
  sharp({ create: { width, height, channels: 3, background } });

async function imagesOf(bytes: Buffer) {
  const found = await inspectFile(bytes);
  if (found.kind !== "images") throw new Error(JSON.stringify(found));
  return Promise.all(
    found.images.map(async (image) => ({ ...(await sharp(image.bytes).metadata()), ...image })),
  );
}

describe("an image", () => {
  it("is not touched if it is small", async () => {
    const bytes = await blank(1280, 720).jpeg().toBuffer();
    // The same memory, so it has not been to another process.
    expect((await imagesOf(bytes))[0]?.bytes.buffer).toBe(bytes.buffer);
  });

  it("from a phone is shrunk, upright and without metadata", async () => {
    const photo = await sharp(randomBytes(4000 * 3000), { raw: { width: 4000, height: 3000, channels: 1 } })
      .withMetadata({ orientation: 6 })
      .jpeg({ quality: 95 })
      .toBuffer();
    expect(photo.length).toBeGreaterThan(10_000_000);
    const [image] = await imagesOf(photo);
    expect(image).toMatchObject({ mediaType: "image/jpeg", width: 1299, height: 1732 });
    expect(image?.exif).toBeUndefined();
    expect(image?.bytes.length).toBeLessThan(photo.length / 8);
  });

  it.each(["jpeg", "png", "webp"] as const)("loses its metadata even as a small %s", async (format) => {
    const tagged = blank(30, 20).withExif({ IFD0: { Artist: "Alice" } });
    const [image] = await imagesOf(await tagged.toFormat(format).toBuffer());
    expect(image?.width).toBe(30);
    expect(Buffer.from(image?.bytes ?? []).includes("Alice")).toBe(false);
  });

  it("is cut into strips at full width if it is a long screenshot", async () => {
    const long = blank(1080, 5000).extend({ bottom: 1000, background: "black" });
    const strips = await imagesOf(await long.png().toBuffer());
    expect(strips.map(({ width, format }) => [width, format])).toEqual(Array(4).fill([1080, "png"]));
    const darkest = async (at: number) => (await sharp(strips.at(at)?.bytes).stats()).channels[0]?.min;
    expect([await darkest(0), await darkest(-1)]).toEqual([255, 0]);
  });

  it("is refused if it would unpack to too much, is too long to read, or is cut short", async () => {
    const small = await blank(2, 2).png().toBuffer();
    const bomb = Buffer.from(small);
    bomb.writeUInt32BE(30_000, 16);
    bomb.writeUInt32BE(30_000, 20);
    const ribbon = await blank(50, 30_000).png().toBuffer();
    expect(
      await Promise.all([bomb, ribbon, small.subarray(0, 40)].map((bytes) => inspectFile(bytes))),
    ).toEqual(["too_large", "too_large", "unreadable"].map((problem) => ({ kind: "refused", problem })));
  });

  const halves = blank(64, 64, "red").extend({ right: 64, background: "blue" });
  it.each([
    ["HEIC", async () => heic(), [128, 64, "red"]],
    ["HEIC that is turned", async () => heic(1), [64, 128, "blue"]],
    ["AVIF", () => halves.clone().avif({ effort: 0 }).toBuffer(), [128, 64, "red"]],
    [
      "TIFF that is turned",
      () => halves.clone().withMetadata({ orientation: 8 }).tiff().toBuffer(),
      [64, 128, "blue"],
    ],
    ["BMP", async () => bmp(), [4, 2, "blue"]],
    ["BMP from the top down", async () => bmp(-2), [4, 2, "red"]],
    ["BMP that must be shrunk", async () => bmp(2, 2400), [2000, 2, "blue"]],
  ])("is read upright as %s", async (_name, make, expected) => {
    const [image] = await imagesOf(await make());
    const [red = 0, , blue = 0] = await sharp(image?.bytes).flatten().raw().toBuffer();
    expect(image?.mediaType).toMatch(/png|jpeg/);
    expect([image?.width, image?.height, red > 200 ? "red" : blue > 200 && "blue"]).toEqual(expected);
  });

  it("is not too large as a HEIC of 48 megapixels", async () => {
    // Only the header has this size, so the file is found broken once it is let in.
    const photo = heic().subarray(0, -40);
    photo.writeUInt32BE(8064, photo.indexOf("ispe") + 8);
    photo.writeUInt32BE(6048, photo.indexOf("ispe") + 12);
    expect(await inspectFile(photo)).toEqual({ kind: "refused", problem: "unreadable" });
  });

  it("is refused as a huge or broken HEIC or BMP", async () => {
    const huge = heic();
    huge.fill(Buffer.of(0, 0, 0x75, 0x30), huge.indexOf("ispe") + 8, huge.indexOf("ispe") + 16);
    const files = [huge, bmp(5000, 5004), heic().subarray(0, -40), bmp(4000, 4000)];
    expect(await Promise.all(files.map((bytes) => inspectFile(bytes)))).toEqual(
      ["too_large", "too_large", "unreadable", "unreadable"].map((problem) => ({ kind: "refused", problem })),
    );
  });

  it("is covered whole by strips that models take", () => {
    const side = fc.integer({ min: 1, max: 30_000 });
    fc.assert(
      fc.property(side, side, (width, height) => {
        const layout = layOut({ width, height });
        if (layout === undefined) {
          expect(height / width).toBeGreaterThan(30);
          return;
        }
        let covered = 0;
        for (const strip of layout.strips) {
          expect(strip.top).toBeLessThanOrEqual(covered);
          expect(fitsModels({ width: layout.width - 1, height: strip.height - 1 })).toBe(true);
          covered = strip.top + strip.height;
        }
        expect(covered).toBe(layout.height);
      }),
      { seed: 1 },
    );
  });
});
