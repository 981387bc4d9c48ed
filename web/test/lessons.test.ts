import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "playwright-core";
import { configMap, kiteCRD } from "./rig/manifests";
import { binary, builtSite, root, run, scratchFolder } from "./rig/project";
import { scenario } from "./rig/scenario";
import type { Visitor } from "./rig/visitor";

interface Block {
  tag?: string;
  text?: string;
  promise?: { facts?: Record<string, string>; fails?: string };
  quiz?: { solution: string; right: string[]; wrong: Record<string, string> };
  hint?: Block[];
}

function builtLessons(): { name: string; title: string; body: Block[] }[] {
  const file = readdirSync(builtSite, { recursive: true, encoding: "utf8" }).find((name) =>
    name.endsWith("lessons.json"),
  );
  return JSON.parse(readFileSync(join(builtSite, file ?? ""), "utf8")) as ReturnType<typeof builtLessons>;
}

/** Presses a step, and compares what the page then shows with what the lesson's file promises. */
async function takeStep(user: Visitor, step: Locator, example: number, { text, promise }: Block): Promise<void> {
  await step.getByRole("button").click();
  await user.settled();
  assert.equal(await user.page.getByRole("textbox", { name: `Example ${example}` }).inputValue(), text);
  const names = await step.locator("dt").allTextContents();
  const values = await step.locator("dd > .name").allTextContents();
  assert.deepEqual(Object.fromEntries(names.map((name, i) => [name, values[i]])), promise?.facts ?? {}, text);
  const failures = await step.locator(".callout").allTextContents();
  assert.equal(failures.length, promise?.fails ? 1 : 0, text);
  assert.ok(failures.every((failure) => failure.includes(promise?.fails?.replaceAll("`", "") ?? "")));
}

scenario("every step has its promised outcome, and every question its marks", { rules: true }, async ({ user }) => {
  await user.open();
  await user.write(configMap("mine"));
  await user.rulesLoaded();
  await user.follow("Learn");
  await user.page.locator(".lessons a").first().click();

  const lessons = builtLessons();
  assert.equal(lessons.length, readdirSync(join(root, "samples/lessons")).length);
  for (const lesson of lessons) {
    await user.sees("h1", lesson.title);
    await user.settled();
    assert.ok(user.page.url().endsWith(`#/learn/${lesson.name}`));
    await user.page.locator(".output .steps li").first().waitFor();
    await user.page.locator(".tool-panel svg [data-part=node]").first().waitFor();

    let [examples, steps] = [0, 0];
    for (const block of lesson.body) {
      if (block.tag === "try") examples++;
      if (block.tag === "step") await takeStep(user, user.page.locator(".step").nth(steps++), examples, block);
      if (!block.quiz) continue;

      const [wrong = "", reason = ""] = Object.entries(block.quiz.wrong).at(0) ?? [];
      await user.fill("Your answer", wrong);
      await user.press("Check");
      await user.sees(".quiz .wrong", reason.replaceAll("`", "") || "Not yet.");
      const hinted = block.hint?.find(({ tag }) => tag === "step");
      if (hinted) await takeStep(user, user.page.locator(".quiz .step"), examples, hinted);
      for (const right of [block.quiz.solution, ...block.quiz.right.slice(0, 1)]) {
        await user.fill("Your answer", right);
        await user.page.keyboard.press("Enter");
        await user.sees(".quiz .right", "Right.");
      }
    }
    assert.ok(steps > 0);
    if (lesson !== lessons.at(-1)) await user.follow(/^Next/);
  }

  await user.open("#/learn/group-version-kind");
  await user.fill("Example 1", "apiVersion: batch/v1\nkind: Job\n");
  await user.sees(".output", "jobs");
  await user.sees(".tool-panel svg", /batch.*Job.*jobs/);
  await user.press("Reset");
  await user.page.locator(".tool-panel").nth(1).getByRole("button", { name: "Reset" }).click();
  await user.sees(".tool-panel ~ .tool-panel .facts", /^group\s*"{2}/);
  await user.follow("Inspect");
  assert.equal(await user.editorText(), configMap("mine"));
});

scenario("a mark is of the answer that was checked, and what a question rules out is wrong", {}, async ({ user }) => {
  for (const [lesson, excluded, right] of [
    ["the-mapper", "human", "people"],
    ["the-deferred-mapper", "restart", "reset"],
  ] as const) {
    await user.open(`#/learn/${lesson}`);
    await user.fill("Your answer", right);
    await user.press("Check");
    await user.sees(".quiz .right", "Right.");
    await user.fill("Your answer", excluded);
    assert.equal(await user.page.locator(".quiz .callout").count(), 0);
    await user.press("Check");
    await user.sees(".quiz .wrong", `rules out ${excluded}`);
  }
});

scenario("a step stays under the pointer, and its outcome goes with an edit", {}, async ({ user }) => {
  await user.page.setViewportSize({ width: 390, height: 800 });
  await user.open("#/learn/discovery");
  const step = user.page.getByRole("button", { name: "Try step 3" });
  await step.evaluate((button: { scrollIntoView(options: object): void }) => button.scrollIntoView({ block: "end" }));
  const before = await step.boundingBox();
  await user.press("Try step 3");
  await user.sees(".step .result", /versions\s*v1/);
  assert.ok(Math.abs(((await step.boundingBox())?.y ?? 0) - (before?.y ?? 0)) < 2);
  await user.fill("Example 1", "batch");
  assert.equal(await user.page.locator(".step .facts").count(), 0);
});

const kiteLesson = `# Kites

Our own kind, in [Browse](#/browse).

1. Look at it.

\`\`\`try resolve
kite
\`\`\`

2. Read on,\\
   at https://example.com/kites.

\`\`\`step
{do: Ask for the plural., input: kites, facts: {kind: Kite}}
\`\`\`

\`\`\`question
{ask: "Which group?", tool: resolve, input: kites, fact: group, solution: toys.example.com}
\`\`\`
`;

scenario("a teacher's lesson runs on the site's own sources, and ours stay on theirs", {}, async ({ user, host }) => {
  const folder = scratchFolder();
  mkdirSync(join(folder, "lessons"));
  writeFileSync(join(folder, "lessons/20-kites.md"), kiteLesson);
  writeFileSync(join(folder, "kite.json"), kiteCRD);
  run(binary, ["site", "public", "--from", "kite.json", "--lessons", "lessons"], { cwd: folder });
  host.folder = join(folder, "public");

  await user.open("#/learn/kites");
  await user.sees(".output", "kites.toys.example.com");
  await user.sees(".lead a[href='#/browse']", "Browse");
  await user.sees("ol[start='2'] li:has(br) a[href='https://example.com/kites']", "example.com");
  await user.press("Try step 1");
  await user.sees(".step .result", /kind\s*Kite/);
  await user.fill("Your answer", "toys.example.com");
  await user.press("Check");
  await user.sees(".quiz .right", "Right.");
  await user.open("#/learn/who-wins-a-name");
  await user.sees(".output", "certs.example.com");
});
