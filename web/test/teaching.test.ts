import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { configMap, oldCronJob, secret } from "./rig/manifests";
import { root } from "./rig/project";
import { scenario } from "./rig/scenario";
import type { Visitor } from "./rig/visitor";

scenario("every lesson runs, and tells a wrong answer from a right one", { rules: true }, async ({ user }) => {
  await user.open();
  await user.write(configMap("mine"));
  await user.rulesLoaded();
  await user.follow("Learn");
  await user.page.locator(".lessons a").first().click();

  const folder = join(root, "samples/lessons");
  const files = readdirSync(folder).sort();
  assert.equal(files.length, 12);
  for (const file of files) {
    const source = readFileSync(join(folder, file), "utf8");
    await user.sees("h1", source.slice(2, source.indexOf("\n")));
    await user.settled();
    assert.ok(user.page.url().endsWith(`#/learn/${file.slice(3, -3)}`));
    await user.page.locator(".output .steps li").first().waitFor();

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
  await user.follow("Inspect");
  assert.equal(await user.editorText(), configMap("mine"));
});

async function link(user: Visitor): Promise<string> {
  await user.settled();
  await user.page.locator("#share input[data-value*='share=']").waitFor();
  return user.page.getByRole("textbox", { name: "Link" }).inputValue();
}

scenario(
  "a share link opens the same view in a fresh profile, and spares the reader's text",
  {},
  async ({ user, stranger }) => {
    await user.open("#/inspect?tab=trace");
    await user.write(`# größe 🪁\n${oldCronJob}`);
    await user.choose("Kubernetes release", "1.24");
    await user.press("Share");
    const address = (await link(user)).slice(user.siteUrl.length);

    const reader = await stranger();
    await reader.open(address);
    assert.equal(await reader.editorText(), `# größe 🪁\n${oldCronJob}`);
    await reader.sees(".tabs [aria-current]", "Trace");
    await reader.sees(".status", "Kubernetes 1.24");
    await reader.write(configMap("readers"));
    await reader.open(address);
    await reader.sees(".objects", /readers.*nightly/);
  },
);

scenario("sharing warns of a Secret, a loaded source and a long link", {}, async ({ user, stranger }) => {
  await user.loadExampleCluster();
  await user.follow("Inspect");
  await user.write(`${secret}# ${randomBytes(4000).toString("hex")}\n`);
  await user.press("Share");
  for (const warning of ["holds a Secret", "Crowded example cluster", "too long"])
    await user.sees("#share .callout", warning);

  const reader = await stranger();
  await reader.open((await link(user)).slice(user.siteUrl.length));
  assert.match(await reader.editorText(), /password: ""/);
  await user.page.getByLabel("Include the Secret's values").click();
  await user.sees("#share", "Its values are in the link");
  await reader.open((await link(user)).slice(user.siteUrl.length));
  await reader.sees(".cm-line", "password: hunter2");
});
