// What a reload, a second tab and a slip of the hand do to the user's work.

import assert from "node:assert/strict";
import { configMap, crd, kiteCRD, secret } from "./rig/manifests";
import { scenario } from "./rig/scenario";

scenario("two tabs keep each other's text", {}, async ({ user, anotherTab }) => {
  await user.open();
  await user.write(configMap("first"));
  const other = await anotherTab();
  await other.open();
  await other.sees(".verdict", "first");
  await other.write(configMap("second"));
  await user.storedWith("first");
  await user.reload();
  await other.reload();
  assert.equal(await user.editorText(), configMap("first"));
  assert.equal(await other.editorText(), configMap("second"));
  await user.sees(".summary", "1 object");
  await user.press("Open it here");
  await user.sees(".summary", "2 objects");

  const third = await anotherTab();
  await third.open();
  await third.sees(".objects", /first.*second|second.*first/s);
});

scenario("each tab keeps its own live objects, and never as manifests", {}, async ({ user, anotherTab }) => {
  await user.open("#/inspect?tab=plan");
  await user.write(configMap("manifest"));
  await user.press("Paste live objects");
  await user.write(configMap("staging"), user.liveEditor);
  const other = await anotherTab();
  await other.open();
  await other.write(configMap("production"), other.liveEditor);
  await user.storedWith("staging");
  for (const [tab, name] of [
    [user, "staging"],
    [other, "production"],
  ] as const) {
    await tab.reload();
    assert.equal(await tab.editorText(tab.liveEditor), configMap(name));
    assert.deepEqual(await tab.page.locator("button.file").allInnerTexts(), ["manifest.yaml"]);
  }

  const third = await anotherTab();
  await third.open();
  const shown = await third.editorText(third.liveEditor);
  await third.choose("Other stored live objects", "0");
  assert.deepEqual([shown, await third.editorText(third.liveEditor)].sort(), ["production", "staging"].map(configMap));
  await third.sees(".summary", "1 object");
});

scenario("a tab that only shows a text keeps it when another tab edits it", {}, async ({ user, anotherTab }) => {
  await user.open();
  await user.write(configMap("first"));
  const other = await anotherTab();
  await other.open();
  await user.write(configMap("edited"));
  await user.storedWith('"data"');
  await other.reload();
  assert.equal(await other.editorText(), configMap("first"));
  assert.doesNotMatch(await user.stored(), /first/);
});

scenario("a source that one tab removes isn't stored again by another", {}, async ({ user, anotherTab }) => {
  await user.open("#/sources");
  await user.pick("install.yaml", `${secret}---\n${kiteCRD}`);
  await user.storedWith("Kite");
  const other = await anotherTab();
  await other.open("#/sources");
  await other.press("Remove install.yaml");
  await user.storedWith("Kite", false);
  for (const label of ["Also store the values of Secrets", "In use", "Also store the values of Secrets"]) {
    await user.page.getByLabel(label).click();
    await user.settled();
  }
  await user.reload();
  assert.doesNotMatch(await user.stored(), /install/);
});

const doubleClicks = { notInFirefox: "Playwright's double click reaches Firefox as two single clicks" };

scenario("a double click removes one thing, and leaves its Undo", doubleClicks, async ({ user }) => {
  await user.open();
  await user.write(configMap("mine"));
  await user.follow("Sources");
  for (const kind of ["Kite", "Yoyo"]) {
    await user.pick(`${kind}.json`, JSON.stringify(crd(kind)));
    await user.storedWith(kind);
  }
  await user.page.getByRole("button", { name: "Remove Kite.json" }).dblclick({ delay: 100 });
  await user.settled();
  assert.deepEqual((await user.page.locator(".sources h3").allInnerTexts()).slice(1), ["Yoyo.json"]);
  await user.undo();

  await user.page.getByText("Or paste").click();
  await user.fill("Paste a dump or CRDs", "pasted");
  const box = user.page.getByRole("textbox", { name: "Paste a dump or CRDs" });
  await user.page.getByRole("button", { name: "Forget everything" }).dblclick({ delay: 100 });
  await user.sees(".notice", "Forgot");
  await user.press("Forget everything");
  await user.sees(".notice", "nothing to forget");
  assert.deepEqual([await box.inputValue(), await user.stored()], ["", "[]"]);
  await user.undo();
  await user.sees(".sources", /Kite\.json.*Yoyo\.json/s);
  assert.equal(await box.inputValue(), "pasted");
  await user.storedWith("mine");
});

scenario("what is typed into a lesson or a tool, or comes with a link, survives a reload", {}, async (stage) => {
  const { user, stranger } = stage;
  await user.open("#/sources");
  await user.page.getByText("Or paste").click();
  await user.fill("Paste a dump or CRDs", secret);
  await user.open("#/learn/who-wins-a-name");
  await user.page.locator(".tool-panel textarea").first().fill("netpol");
  await user.press("Share");
  const reader = await stranger();
  await reader.open(await user.link());
  for (const tab of [user, reader]) {
    await tab.reload();
    await tab.sees(".output", "networkpolicies");
  }
  await user.follow("Sources");
  assert.equal(await user.page.getByRole("textbox", { name: "Paste a dump or CRDs" }).inputValue(), secret);
  assert.doesNotMatch(await user.stored(), /hunter2/);
});
