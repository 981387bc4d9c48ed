// What users stored with a released page must open, whole. The fixtures were written by commit 41f9114.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./rig/project";
import { scenario } from "./rig/scenario";

const fixture = (name: string) => readFileSync(join(root, "web/test/fixtures", name), "utf8");

scenario("a share link of format 1 opens", {}, async ({ user }) => {
  await user.open(fixture("link-format-1.txt").trim());
  await user.sees(".tabs [aria-current]", "Trace");
  await user.sees(".status", "Kubernetes 1.24");
  await user.sees(".objects", /nightly.*second/);
  assert.match(await user.editorText(), /^# größe 🪁\napiVersion: batch\/v1beta1\n/);
});

scenario("storage of format 1 opens", {}, async ({ user, host }) => {
  await user.page.goto(`${host.url}notices.txt`);
  await user.page.evaluate(`(async ({ name, version, stores }) => {
    const opening = indexedDB.open(name.replace(/http.*/, "${host.url}"), version);
    opening.onupgradeneeded = () => {
      for (const [store, records] of Object.entries(stores)) {
        const created = opening.result.createObjectStore(store, { keyPath: "key" });
        for (const record of records) {
          for (const file of record.files ?? []) file.data = new TextEncoder().encode(file.data);
          created.put(record);
        }
      }
    };
    await new Promise((resolve) => (opening.onsuccess = resolve));
    opening.result.close();
  })(${fixture("storage-format-1.json")})`);
  await user.open();
  await user.sees(".objects", /nightly.*second/);
  await user.sees(".status", "Kubernetes 1.24");
  await user.open("#/resolve?q=kite");
  await user.sees(".winner", "kites.toys.example.com");
  await user.follow("Sources");
  assert.ok(await user.page.getByLabel("Also store the values of Secrets").isChecked());
});
