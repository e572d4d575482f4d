import { expect, it } from "vitest";
import { knowledgeFolder } from "../../support/knowledge-folder.js";
import { startDesk } from "./harness.js";

it("leaves a weak passage out of the first search, but neither out of the model's own nor for its file", async () => {
  const sections = ["daily", "weekly", "monthly"].map(
    (term) => `## ${term}\n\nThe ${term} locker rental price is posted at the desk.`,
  );
  const { folder } = knowledgeFolder({
    "lockers.md": `# Lockers\n\n${sections.join("\n\n")}`,
    "history.md":
      "# History\n\nThe club began in a shed by the river, whose price nobody remembers any longer.",
    ...Object.fromEntries(
      [1, 2, 3, 4, 5, 6].map((n) => [`${n}.md`, `Notice number ${n} concerns other matters.`]),
    ),
  });
  const bot = await startDesk({ settings: { KNOWLEDGE_DIR: folder } });
  const query = "locker rental price posted at the desk";
  bot.model.script({ calls: [["search_knowledge", { query }]] }, "At the desk [1].");
  await bot.ask(query);
  const [first, second] = bot.model.requests;
  expect(first?.asked).toMatch(/daily/);
  expect(first?.asked).toMatch(/weekly/);
  expect(first?.asked).toMatch(/monthly/);
  expect(first?.asked).not.toContain("shed");
  expect(second?.results[0]?.content).toContain("shed");
});
