import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { configMap, kiteCRD } from "./rig/manifests";
import { binary, root, run, scratchFolder } from "./rig/project";
import { scenario } from "./rig/scenario";

scenario("every lesson runs, and tells a wrong answer from a right one", { rules: true }, async ({ user }) => {
  await user.open();
  await user.write(configMap("mine"));
  await user.rulesLoaded();
  await user.follow("Learn");
  await user.page.locator(".lessons a").first().click();

  const folder = join(root, "samples/lessons");
  const files = readdirSync(folder).sort();
  assert.equal(files.length, 15);
  for (const file of files) {
    const source = readFileSync(join(folder, file), "utf8");
    await user.sees("h1", source.slice(2, source.indexOf("\n")));
    await user.settled();
    assert.ok(user.page.url().endsWith(`#/learn/${file.slice(3, -3)}`));
    await user.page.locator(".output .steps li").first().waitFor();
    await user.page.locator(".workbench svg [data-part=node]").first().waitFor();

    await user.fill("Your answer", "nonsense");
    await user.press("Check");
    await user.sees(".quiz .wrong", "Not yet.");
    await user.fill("Your answer", /^solution: "?(.*?)"?$/m.exec(source)?.[1] ?? "");
    await user.page.keyboard.press("Enter");
    await user.sees(".quiz .right", "Right.");
    if (file !== files.at(-1)) await user.follow(/^Next/);
  }

  await user.open("#/learn/group-version-kind");
  await user.fill("Example 1", "apiVersion: batch/v1\nkind: Job\n");
  await user.sees(".output", "jobs");
  await user.sees(".workbench svg", /batch.*Job.*jobs/);
  await user.sees(".workbench + p ~ .workbench .facts", /^group\s*"{2}/);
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

const kiteLesson = `# Kites

Our own kind.

\`\`\`try resolve
kite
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
  await user.fill("Your answer", "toys.example.com");
  await user.press("Check");
  await user.sees(".quiz .right", "Right.");
  await user.open("#/learn/who-wins-a-name");
  await user.sees(".output", "certs.example.com");
});
