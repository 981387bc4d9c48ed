// A reload changes no character of either editor, and neither lasting storage nor a link has a Secret's value.
// The engine's own tests try far more texts: scheme/internal/text/document/secrets_test.go.

import assert from "node:assert/strict";
import { inflateRawSync } from "node:zlib";
import { configMap, kiteCRD, secret } from "./rig/manifests";
import { scenario } from "./rig/scenario";
import type { Visitor } from "./rig/visitor";

async function linkContent(user: Visitor): Promise<string> {
  const payload = /share=1\.(.*)/.exec(await user.link())?.[1] ?? "";
  return inflateRawSync(Buffer.from(payload, "base64url")).toString();
}

const neighbour = "kind: ConfigMap\napiVersion: v1\nmetadata: {name: beside}\n";

const slips: ((line: string) => string[])[] = [
  () => [],
  (line) => [line, line],
  (line) => [line.trimStart()],
  (line) => [`\t${line}`],
  (line) => [`# ${line}`],
  (line) => ["---", line],
  (line) => [line.replace(":", "")],
  (line) => [line.replace(": ", ': "')],
];

function* textsAroundASecret(): Generator<string> {
  yield secret + neighbour;
  yield `${secret}# was hunter2\nsops: {mac: "ENC[a]", version: 3.9.0}\n`;
  yield "secretGenerator:\n- name: login\n  literals: [password=hunter2]\n";
  let seed = 2026;
  const random = (below: number) => (seed = (seed * 48271) % 2147483647) % below;
  for (let round = 0; round < 6; round++) {
    const lines = secret.trimEnd().split("\n");
    const at = random(lines.length);
    lines.splice(at, 1, ...(slips[random(slips.length)]?.(lines[at] ?? "") ?? []));
    yield `${lines.join("\n")}\n`;
  }
}

scenario("whatever stands around a Secret, a reload keeps all and storage no value", {}, async ({ user }) => {
  await user.open("#/inspect?tab=plan");
  await user.write(configMap("a"));
  await user.press("Paste live objects");
  for (const middle of textsAroundASecret()) {
    const text = `${configMap("above")}---\n${middle}---\n${configMap("below")}`;
    await user.write(text);
    await user.write(text, user.liveEditor);
    await user.reload();
    assert.deepEqual([await user.editorText(), await user.editorText(user.liveEditor)], [text, text]);
    await user.sees(".unstored", "this tab only");
    await user.press("Share");
    for (const kept of [await user.stored(), await linkContent(user)]) {
      assert.doesNotMatch(kept, /hunter2/, middle);
      assert.equal(kept.match(/name: (above|below)/g)?.length, 4, middle);
    }
    await user.page.keyboard.press("Escape");
  }
  assert.doesNotMatch(await user.page.evaluate<string>("JSON.stringify(sessionStorage)"), /hunter2/);
});

scenario("a new tab has the other documents, and is told what stayed behind", {}, async ({ user, anotherTab }) => {
  await user.open();
  await user.write(`${secret}---\n${configMap("plain")}`);
  await user.sees(".unstored", /Secret login/);
  const other = await anotherTab();
  await other.open();
  assert.equal(await other.editorText(), configMap("plain"));
  await other.sees(".notice", /Secret login/);
  await other.write(configMap("edited"));
  await user.reload();
  assert.equal(await user.editorText(), `${secret}---\n${configMap("plain")}`);
});

scenario("a Secret too large for sessionStorage survives a reload that comes at once", {}, async ({ user }) => {
  await user.open();
  await user.pick("large.yaml", `${secret}  filler: |\n${`    ${"hunter2 ".repeat(100)}\n`.repeat(8000)}  last: end`);
  await user.sees(".unstored", /Secret login/);
  await user.editor.focus();
  await user.page.keyboard.press("ControlOrMeta+End");
  await user.page.keyboard.type("ing");
  await user.reload();
  await user.editor.focus();
  await user.page.keyboard.press("ControlOrMeta+End");
  await user.sees(".cm-line", "last: ending");
  assert.doesNotMatch(await user.stored(), /hunter2/);
});

scenario("a Secret's values are stored only on request, in every tab", {}, async ({ user, anotherTab }) => {
  await user.open();
  await user.write(secret);
  await user.follow("Sources");
  await user.pick("install.yaml", `${secret.replace("hunter2", "hunter3")}---\n${kiteCRD}`);
  await user.sees(".sources", /Only discovery.*install\.yaml/);
  assert.doesNotMatch(await user.storedWith("Kite"), /hunter/);

  await user.page.getByLabel("Also store the values of Secrets").click();
  for (const value of ["hunter2", "hunter3"]) await user.storedWith(value);
  const other = await anotherTab();
  await other.open();
  assert.equal(await other.editorText(), secret);
  await other.follow("Sources");
  await other.page.getByLabel("Also store the values of Secrets").click();
  await user.follow("Inspect");
  await user.sees(".unstored", /Secret login/);
  await user.storedWith("hunter", false);
  await user.reload();
  assert.equal(await user.editorText(), secret);
});

scenario("Share lists all that the link carries", {}, async ({ user }) => {
  await user.open("?token=private#/inspect?tab=plan");
  await user.write(`${secret}---\n${configMap("plain")}`);
  await user.press("Paste live objects");
  await user.write(configMap("live"), user.liveEditor);
  await user.fill("Field manager", "ci");
  await user.press("Share");
  assert.doesNotMatch(await user.link(), /private/);
  const { release, ...carried } = JSON.parse(await linkContent(user)) as Record<string, unknown>;
  assert.deepEqual(carried, {
    gates: "",
    packs: "",
    applyMode: "",
    manager: "ci",
    forceConflicts: false,
    files: [{ name: "manifest.yaml", text: configMap("plain") }],
    cursor: { file: "manifest.yaml", line: 5, column: 1 },
    live: configMap("live"),
    values: { live: "open" },
    sets: {},
  });
  assert.deepEqual(await user.page.locator(".carried li").allInnerTexts(), [
    "This view: #/inspect?tab=plan",
    `The release: ${String(release)}`,
    "A file of 4 lines: manifest.yaml",
    "The place of the cursor: manifest.yaml:5",
    "The live objects, 4 lines",
    "The field manager: ci",
    "Set in this view: live = open",
  ]);
});
