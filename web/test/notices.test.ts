import assert from "node:assert/strict";
import { configMap } from "./rig/manifests";
import { scenario } from "./rig/scenario";

scenario("undo notices don't pile up and leave by themselves, and each undo stays", {}, async ({ user }) => {
  const names = ["a", "b", "c", "d", "e"];
  await user.open();
  for (const name of names) {
    await user.pick(`${name}.yaml`, configMap(name));
    await user.press(`Close ${name}.yaml`);
    assert.ok((await user.page.locator(".notice", { hasText: "Closed" }).count()) <= 1);
  }
  await user.page.locator(".notice", { hasText: "Closed" }).waitFor({ state: "detached" });
  await user.sees(".status", "Undo history (5)");
  for (const name of names.toReversed()) {
    await user.undo();
    assert.equal(await user.editorText(), configMap(name));
  }
  assert.equal(await user.page.getByRole("button", { name: /Undo/ }).count(), 0);
});

scenario("undoing a change of the live objects keeps what was typed there since", {}, async ({ user }) => {
  await user.open();
  await user.press(/^In the cluster/);
  await user.write(configMap("earlier"), user.liveEditor);
  await user.press("Clear the live objects");
  await user.page.locator(".notice").getByRole("button", { name: "Undo" }).click();
  await user.sees(".live .cm-line", "earlier");

  await user.press("Clear the live objects");
  await user.write(configMap("later"), user.liveEditor);
  await user.undo();
  assert.equal(await user.editorText(user.liveEditor), configMap("earlier"));
  await user.choose("Other stored live objects", "0");
  assert.equal(await user.editorText(user.liveEditor), configMap("later"));
});
