import sharp from "sharp";
import { expect, it } from "vitest";
import { ModelError } from "../../src/models/model.js";
import { BOB, startBot, type TestBot } from "../support/bot.js";
import { at, pdfOf, picture, SCAN } from "../support/pdf.js";
import { PNG } from "../support/picture.js";
import { gate, type Seen } from "../support/scripted-model.js";

const TERMS = at(50, 100, "Terms");

function send(bot: TestBot, ...files: [name: string, bytes: Buffer][]) {
  for (const [index, [, bytes]] of files.entries()) bot.platform.files.set(`${index}`, bytes);
  return bot.ask("read this", { files: files.map(([name], index) => ({ name, ref: `${index}` })) });
}

async function start(settings = {}) {
  const bot = await startBot({ settings });
  bot.model.respondWith("OK");
  return bot;
}

const imagesIn = ({ history, current }: Seen) =>
  [...history.flat(), ...current]
    .flatMap((message) => (message.role === "user" ? message.content : []))
    .flatMap((block) => (block.type === "image" ? block.base64 : []));

const storedImages = (bot: TestBot) => bot.store.database.db.selectFrom("images").select("turn").execute();

it("shows scanned pages to a model that sees, also on later turns, until /forget", async () => {
  const bot = await start();
  expect(await send(bot, ["a.pdf", pdfOf([TERMS, SCAN])], ["b.png", PNG])).toBe("OK");
  expect(bot.model.last.allText).toMatch(
    /follow as images: 2\.\]\nTerms[\s\S]*b\.png[\s\S]*a\.pdf \(page 2\)/,
  );
  const images = imagesIn(bot.model.last);
  const { data, info } = await sharp(Buffer.from(images[1] ?? "", "base64"))
    .greyscale()
    .raw()
    .toBuffer({ resolveWithObject: true });
  expect([info.width, info.height, data[0], data.at(-1)]).toEqual([1299, 1732, 0, 255]);

  await bot.ask("and again");
  expect(imagesIn(bot.model.last)).toEqual(images);
  await bot.command("forget");
  await expect.poll(() => storedImages(bot)).toEqual([]);
});

it("names the pages that do not fit, in each of two files with one name", async () => {
  const bot = await start({ CONTEXT_TOKENS: "8000" });
  const scan = pdfOf([SCAN, SCAN, SCAN]);
  expect(await send(bot, ["a.pdf", scan], ["a.pdf", scan])).toMatch(
    /^OK\n\n.*could not read them: 3\.\n.*`a.pdf`: there was no room.*$/,
  );
  expect(imagesIn(bot.model.last)).toHaveLength(2);
});

it("shows ten pages of a TIFF file, and names the rest", async () => {
  const bot = await start({ CONTEXT_TOKENS: "100000" });
  const tiff = await sharp(Buffer.alloc(8 * 8 * 12, "\0zz"), {
    raw: { width: 8, height: 96, channels: 1, pageHeight: 8 },
  })
    .tiff()
    .toBuffer();
  expect(await send(bot, ["fax.tif", tiff])).toMatch(/could not read them: 11-12\.$/);
  expect(imagesIn(bot.model.last)).toHaveLength(10);
});

it("gives pages no room that text needs", async () => {
  const bot = await start({ CONTEXT_TOKENS: "8000" });
  const answer = await send(
    bot,
    ["a.pdf", pdfOf([TERMS, SCAN])],
    ["b.txt", Buffer.from("word ".repeat(9000))],
  );
  expect([imagesIn(bot.model.last), answer]).toEqual([
    [],
    expect.stringContaining("could not read them: 2."),
  ]);
});

it("names scanned pages, and keeps none, for a model that does not see", async () => {
  const bot = await start();
  bot.model.can.seeImages = false;
  expect(await send(bot, ["a.pdf", pdfOf([TERMS, SCAN, SCAN])], ["b.pdf", pdfOf([SCAN])])).toMatch(
    /^OK\n\n.*`a.pdf`.*: 2-3\.\n.*`b.pdf`: it holds no text.*$/,
  );
  expect(bot.model.last.allText).toContain("could not be read: 2-3.]\nTerms");
  expect(await storedImages(bot)).toEqual([]);
});

it("drops the pages if the model has changed to one that does not see while the turn waited", async () => {
  const bot = await startBot();
  const hold = gate();
  bot.model.script({ text: "First.", hold }, "Second.");
  await bot.say("slow one", { member: BOB });
  bot.platform.files.set("a", pdfOf([TERMS, SCAN]));
  await bot.say("read it", { files: [{ name: "a.pdf", ref: "a" }] });
  await expect.poll(() => storedImages(bot), { timeout: 15_000 }).toHaveLength(1);
  bot.model.can.seeImages = false;
  hold.open();
  await bot.settled();
  expect(bot.model.last.asked).toContain("could not be read: 2.]");
  expect(await storedImages(bot)).toEqual([]);
});

it.each(["rejects them", "turns out not to see"])(
  "names scanned pages once if the model %s",
  async (what) => {
    const bot = await start();
    bot.model.respondWith((request) => {
      if (what === "rejects them")
        return imagesIn(request).length > 0 ? { error: new ModelError("rejected") } : "OK";
      bot.model.can.seeImages = false;
      return "OK";
    });
    expect(await send(bot, ["a.pdf", pdfOf([TERMS, SCAN, SCAN])])).toMatch(/^OK\n\n.*`a.pdf`.*: 2-3\.$/);
  },
);

it("tells the member of pictures in a document, of an empty file, and of the formats that work", async () => {
  const bot = await start();
  const illustrated = pdfOf([[TERMS, picture(50, 200, 100, 100), picture(50, 400, 100, 100)]]);
  const answer = await send(
    bot,
    ["a.pdf", illustrated],
    ["b.xlsx", Buffer.alloc(0)],
    ["c.psd", Buffer.from("8BPS\0\x01\0\0\0\0\0\0\0\x03\0\0")],
  );
  expect(answer).toMatch(
    /2 pictures or charts in `a.pdf`\.\n.*`b.xlsx`: it is empty\.\n.*`c.psd`: .*HEIC, AVIF, BMP and TIFF/,
  );
});
