import assert from "node:assert/strict";
import { configMap, kiteCRD } from "./rig/manifests";
import { scenario } from "./rig/scenario";
import type { Visitor } from "./rig/visitor";

scenario("text, sources and the release survive a reload, until they are forgotten", {}, async ({ user }) => {
  await user.loadExampleCluster();
  await user.choose("Kubernetes release", "1.33");
  await user.follow("Inspect");
  await user.write("apiVersion: zoo.example.org/v1\nkind: Octopus\nmetadata: {name: inky}\n");
  await user.reload();
  await user.sees(".mapping", "octopodes");
  assert.equal(await user.page.getByLabel("Kubernetes release").inputValue(), "1.33");

  await user.follow("Sources");
  await user.press("Forget everything");
  await user.sees(".notice", "Forgot");
  assert.equal(await user.stored(), "[]");
  await user.undo();
  await user.sees(".sources", "Crowded");
  await user.storedWith("inky");
});

const storageFaults = {
  blocked: `for (const name of ["indexedDB", "localStorage", "sessionStorage", "caches"])
    Object.defineProperty(window, name, { configurable: true, get() { throw new DOMException("denied", "SecurityError"); } });`,
  full: `IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); };`,
};

for (const [fault, script] of Object.entries(storageFaults)) {
  scenario(`with storage ${fault}, the page works on and says so`, {}, async ({ user }) => {
    await user.page.addInitScript(script);
    await user.open();
    await user.write(configMap("unsaved"));
    await user.sees(".verdict", "unsaved");
    await user.sees(".status", `storage is ${fault}`);
  });
}

/** Adds a script to each worker, and counts the workers that are started. */
async function sabotage(user: Visitor, script: string): Promise<{ workers: number }> {
  const count = { workers: 0 };
  await user.page.route("**/worker.js", async (route) => {
    count.workers++;
    const response = await route.fetch();
    await route.fulfill({ response, body: `${await response.text()};${script}` });
  });
  return count;
}

const workerFaults = { crashed: "throw new RangeError('stack')", "gave no answer": "for (;;);" };

for (const [fault, statement] of Object.entries(workerFaults)) {
  scenario(`a worker that ${fault} is replaced, and the document is named and left out`, {}, async ({ user }) => {
    const count = await sabotage(
      user,
      `{
      const { progress } = kindscope;
      const handle = onmessage;
      let poisoned;
      onmessage = (event) => {
        if (event.data.name === "Write") poisoned = new TextDecoder().decode(event.data.files[0].data).includes("poison");
        handle(event);
      };
      kindscope.progress = (file, line) => { progress(file, line); if (poisoned && line > 4 && line < 9) { ${statement} } };
    }`,
    );
    await user.loadExampleCluster();
    await user.follow("Inspect");
    await user.write(
      `${configMap("before")}---\n${configMap("poison")}---\napiVersion: zoo.example.org/v1\nkind: Octopus\nmetadata:\n  name: inky`,
    );
    await user.sees(".problems .callout", new RegExp(`manifest\\.yaml:[56].*${fault}`));
    await user.sees(".mapping", "octopodes");
    await user.page.keyboard.type("x");
    await user.sees(".verdict", "inkyx");
    assert.equal(count.workers, 2);
    assert.match(await user.editorText(), /poison/);

    await user.write(`${configMap("before")}---\n${configMap("mended")}`);
    await user.sees(".verdict", "mended");
    assert.equal(await user.page.locator(".problems .callout").count(), 0);
  });
}

scenario("among many documents, the one that crashed the worker is found", {}, async ({ user }) => {
  await sabotage(
    user,
    `{
    const { progress } = kindscope;
    const handle = onmessage;
    let lines;
    onmessage = (event) => {
      if (event.data.name === "Write") lines = new TextDecoder().decode(event.data.files[0].data).split("\\n");
      handle(event);
    };
    kindscope.progress = (file, line) => { progress(file, line); if (lines[line + 2] === "  name: map-76") throw new Error("bang"); };
  }`,
  );
  await user.open();
  await user.write(Array.from({ length: 90 }, (_, i) => configMap(`map-${i}`)).join("---\n"));
  await user.sees(".summary", "89 objects");
  await user.sees(".problems .callout", "manifest.yaml:381");
});

scenario("a source or a name that crashes the worker is refused, and the rest is replayed", {}, async ({ user }) => {
  const count = await sabotage(
    user,
    `addEventListener("message", ({ data }) => {
    if (data.body?.includes("poison")) throw new Error("bang");
  }); { const handle = onmessage; onmessage = (event) => event.data.body?.includes("poison") || handle(event); }`,
  );
  await user.loadExampleCluster();
  await user.pick("poison.json", kiteCRD);
  await user.sees(".notice.error", /poison\.json.*crashed/);
  await user.open("#/resolve?q=poison");
  await user.sees(".callout.error", /poison.*crashed/);
  await user.fill("Name after kubectl get", "octopus");
  await user.sees(".winner", "octopodes");
  assert.equal(count.workers, 3);
});

scenario("a connection to storage that the browser has dropped is opened again", {}, async ({ user }) => {
  await user.page.addInitScript(`const open = IDBDatabase.prototype.transaction;
    IDBDatabase.prototype.transaction = function (...all) { window.held ??= this; return open.apply(this, all); };`);
  await user.open();
  await user.page.evaluate("held.close()");
  await user.write(configMap("after"));
  await user.storedWith("after");
  assert.equal(await user.page.locator(".status [role=alert]").count(), 0);
});
