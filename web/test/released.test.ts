// What users stored with a released page must open, whole.
// Commit 41f9114 wrote the link and the first storage, and e6cc955 the one with live objects.
// The commit that added the fixture with a folder wrote it too.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { configMap, secret } from "./rig/manifests";
import { root } from "./rig/project";
import { scenario } from "./rig/scenario";
import type { Visitor } from "./rig/visitor";

const fixture = (name: string) => readFileSync(join(root, "web/test/fixtures", name), "utf8");

scenario("a share link of format 1 opens", {}, async ({ user }) => {
  await user.open(fixture("link-format-1.txt").trim());
  await user.sees(".tabs [aria-current]", "Trace");
  await user.sees(".status", "Kubernetes 1.24");
  await user.sees(".objects", /nightly.*second/);
  assert.match(await user.editorText(), /^# größe 🪁\napiVersion: batch\/v1beta1\n/);
});

/** Fills the browser's storage as a fixture has it, under this site's address. */
async function restore({ page, siteUrl }: Visitor, name: string): Promise<void> {
  await page.goto(`${siteUrl}notices.txt`);
  await page.evaluate(`(async (saved) => {
    for (const [key, value] of Object.entries(saved.sessionStorage ?? {})) sessionStorage.setItem(key, value);
    for (const { name, version, stores } of saved.databases ?? [saved]) {
      const opening = indexedDB.open(name, version);
      opening.onupgradeneeded = () => {
        for (const [store, records] of Object.entries(stores)) {
          const created = opening.result.createObjectStore(store, { keyPath: "key" });
          for (const record of records) {
            for (const file of record.files ?? []) file.data = new TextEncoder().encode(file.data);
            if (record.data) record.data = Uint8Array.from(atob(record.data), (char) => char.charCodeAt(0));
            created.put(record);
          }
        }
      };
      await new Promise((resolve) => (opening.onsuccess = resolve));
      opening.result.close();
    }
  })(${fixture(name).replace(/http:[^ "]*/g, siteUrl)})`);
}

scenario("storage of format 1 opens", {}, async ({ user }) => {
  await restore(user, "storage-format-1.json");
  await user.open();
  await user.sees(".objects", /nightly.*second/);
  await user.sees(".status", "Kubernetes 1.24");
  await user.open("#/resolve?q=kite");
  await user.sees(".winner", "kites.toys.example.com");
  await user.follow("Sources");
  assert.ok(await user.page.getByLabel("Also store the values of Secrets").isChecked());
});

scenario("storage with an emptied Secret and two tabs' live objects opens", {}, async ({ user }) => {
  await restore(user, "storage-format-1-live.json");
  await user.open();
  assert.equal(await user.editorText(), `${secret.replace("hunter2", '""')}---\n${configMap("plain")}`);
  await user.sees(".notice", "weren't stored");
  const shown = await user.editorText(user.liveEditor);
  await user.choose("Other stored live objects", "0");
  assert.deepEqual([shown, await user.editorText(user.liveEditor)].sort(), ["production", "staging"].map(configMap));
});

scenario("a tab's own storage of format 1 opens", {}, async ({ user }) => {
  await restore(user, "tab-format-1.json");
  await user.open();
  assert.equal(await user.editorText(), `${secret}---\n${configMap("plain")}`);
  assert.equal(await user.editorText(user.liveEditor), configMap("staging"));
});

scenario("a tab's folder of format 1 opens, with its edit", { rules: true }, async ({ user }) => {
  await restore(user, "tab-format-1-folder.json");
  await user.open("#/repository");
  await user.sees(".objects", /edited.*kept/);
  await user.press("Revert a.yaml");
  await user.sees(".objects", /opened.*kept/);
});
