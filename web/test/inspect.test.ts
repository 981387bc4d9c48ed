import assert from "node:assert/strict";
import { configMap, crd, deployment, oldCronJob } from "./rig/manifests";
import { scenario } from "./rig/scenario";

scenario("an object shows its TypeMeta, ObjectMeta and fields", {}, async ({ user }) => {
  await user.open();
  await user.write(`${deployment}---\n${configMap("settings")}`);
  await user.sees(".verdict", "ConfigMap settings");
  await user.page.locator(".objects button").first().click();
  await user.sees(".mapping", /group\s*apps\s*version\s*v1.*resource\s*deployments\s*scope\s*Namespaced/);
  await user.sees(".mapping", "/apis/apps/v1/namespaces/shop/deployments");
  await user.page.locator("details.unset summary").click();
  for (const field of ["generateName", "uid", "managedFields", "selfLink", "clusterName"]) {
    await user.sees("details.unset", field);
  }

  await user.press(/^replicas/);
  assert.equal(await user.page.evaluate("getSelection().toString()"), "replicas: 3 # for now");
  await user.fill("Path", "spec.replicas");
  await user.sees(".details .facts", /NestedInt64\s*3/);
});

scenario("a broken document hides no other, and a fix keeps the comments", {}, async ({ user }) => {
  await user.open();
  await user.write(`${deployment.replace("replicas", "replica")}---\na: [\n---\n${configMap("last")}`);
  await user.sees(".summary", /2 objects, 1 rejected, 2 errors.*schemas only/);
  await user.sees(".problem", /7:3.*replicas/);
  await user.page.locator(".cm-lint-marker-error").first().waitFor();
  await user.page.locator("button.fix").first().click();
  await user.sees(".summary", "2 objects, 1 error");
  assert.match(await user.editorText(), /^ {2}replicas: 3 # for now$/m);
});

scenario("columns count code points, so a fix after an emoji lands in its place", {}, async ({ user }) => {
  await user.open();
  await user.write('{apiVersion: v1, kind: ConfigMap, metadata: {annotations: {a: "🪁🪁"}, name: a, lables: {}}}');
  await user.page.locator("button.fix").first().click();
  assert.match(await user.editorText(), /name: a, labels: \{\}/);
});

scenario("the editor completes and describes", {}, async ({ user }) => {
  await user.open();
  await user.write(`${deployment}        imagePullP`);
  // Typing may have opened the list already. It then ignores clicks until Ctrl-Space has its answer.
  const list = user.page.locator(".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled)");
  await user.page.keyboard.press("Control+Space");
  await list.getByRole("option", { name: /imagePullPolicy/ }).click();
  await list.getByRole("option", { name: /IfNotPresent/ }).click();
  await user.sees(".cm-line", "imagePullPolicy: IfNotPresent");
  await user.settled();
  await user.editor.getByText("replicas", { exact: true }).hover();
  await user.sees(".field-help", /desired pods/);
});

scenario("a new file takes the keyboard, and no tab takes it for an error", {}, async ({ user }) => {
  await user.open();
  await user.write(configMap("first"));
  await user.press("New file");
  for (const tab of ["Stored", "Trace", "Convert", "Clean", "Object"]) {
    await user.follow(tab);
    await user.sees(".tab", "no object at the cursor yet");
    assert.equal(await user.page.locator(".callout.error").count(), 0, tab);
  }
  await user.press("Close manifest-2.yaml");
  await user.press("New file");
  await user.page.keyboard.type("# second");
  assert.equal(await user.editorText(), "# second");
  await user.press("manifest.yaml");
  assert.equal(await user.editorText(), configMap("first"));
});

scenario("the rules arrive in the background, and change the verdict", { rules: true }, async ({ user, host }) => {
  host.refused = /rules\.wasm/;
  await user.open();
  await user.write(deployment.replace("labels: {app: web}", "labels: {app: other}"));
  await user.sees(".status", "Checking schemas only");
  await user.sees(".verdict", "accepted by the schema");
  host.refused = undefined;
  await user.press("Try again");
  await user.rulesLoaded();
  await user.sees(".problem", /12:\d+.*selector/);

  await user.write(deployment);
  await user.follow("Stored");
  await user.sees(".difference ins", "revisionHistoryLimit: 10");

  await user.follow("Trace");
  await user.press("Next step");
  await user.sees(".steps > li:not(.closed)", /YAML/);
  await user.write(deployment.replace("replicas: 3", "replicas: -1"));
  await user.sees(".steps > li.failed:last-child", /valid/i);

  await user.write(oldCronJob);
  await user.follow("Convert");
  await user.press("Replace the original");
  assert.match(await user.editorText(), /^apiVersion: batch\/v1$/m);
  await user.sees(".summary", "no problems");
});

scenario("the strip and the picker tell the releases apart", {}, async ({ user, host }) => {
  await user.open();
  await user.write(deployment);
  assert.deepEqual(
    host.log.filter(({ path }) => /releases\/1\.2/.test(path)),
    [],
  );
  await user.write(oldCronJob);
  await user.sees(".problem.error", /1\.25.*batch\/v1/);
  await user.follow("Releases");
  await user.sees(".strip a", /1\.20\s*valid/);
  await user.sees(".strip a", /1\.24\s*deprecated/);
  await user.sees(".strip a", /1\.25\s*1 rejected/);
  await user.choose("Kubernetes release", "1.24");
  await user.sees(".problem.warning", "deprecated");
});

scenario("a CRD in the editor gives its kind a page", {}, async ({ user }) => {
  await user.open();
  await user.press(/^A custom resource/);
  await user.follow("Sale");
  await user.reload();
  await user.sees(".entry", /^state.*Paused/);
});

scenario("live objects show their managers, owners and a clean copy", {}, async ({ user }) => {
  await user.open();
  await user.press(/^Live objects/);
  await user.sees(".callout", /stuck terminating.*example\.com\/backup/);
  await user.sees(".tree li", /theme.*theme-controller/);
  await user.follow("Owners");
  await user.sees("[data-part=node]", "reload-settings");
  await user.sees("[data-part=node]", /ReplicaSet.*Dangling/);
  await user.follow("Clean");
  await user.sees(".difference del", "resourceVersion");
});

scenario("UTF-16, Latin-1 and dropped files open beside the text", {}, async ({ user }) => {
  await user.open();
  await user.write(configMap("typed"));
  await user.pick("wide.yaml", Buffer.from(`\ufeff${configMap("wide")}`, "utf16le"));
  await user.sees(".objects", "wide");
  await user.pick("latin.yaml", Buffer.from(`${configMap("latin")}data:\n  a: caf\xe9\n`, "latin1"));
  await user.sees(".objects", /typed.*wide.*latin/);
  await user.sees(".problem", /latin\.yaml:6/);

  const dataTransfer = await user.page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "dropped.yaml"));
    return transfer;
  }, configMap("dropped"));
  await user.editor.dispatchEvent("drop", { dataTransfer });
  await user.sees(".summary", "4 objects");
  await user.press("Close dropped.yaml");
  await user.sees(".summary", "3 objects");
  await user.undo();
  await user.sees(".verdict", "dropped");
  await user.press("manifest.yaml");
  assert.equal(await user.editorText(), configMap("typed"));
  await user.press("Close all");
  await user.sees(".welcome", "Paste one");
});

scenario("editing one of many documents checks only that one", {}, async ({ user }) => {
  await user.open();
  await user.write(Array.from({ length: 300 }, (_, i) => configMap(`map-${i}`)).join("---\n"));
  await user.sees(".summary", "300 objects");
  await user.page.keyboard.press("ArrowLeft");
  await user.settled();
  await user.page.keyboard.type("x");
  await user.sees(".verdict", "map-299x");
  await user.settled();
  assert.equal(await user.page.locator(".problems").getAttribute("data-checked"), "1");
});

scenario("markup in names, descriptions and messages stays text", {}, async ({ user }) => {
  const markup = "<img src=x onerror=alert(1)><b>bold</b>";
  await user.open("#/sources");
  await user.pick(
    `${markup.replace("/", "")}.json`,
    JSON.stringify(crd("Kite", { tail: { type: "string", description: markup } })),
  );
  await user.sees(".sources", "<img src=x");
  for (const [address, selector] of [
    ["#/browse/toys.example.com/v1/Kite?field=spec.tail", ".description"],
    [`#/resolve?q=${encodeURIComponent("<b>")}`, ".outcome"],
  ] as const) {
    await user.open(address);
    await user.sees(selector, "<b>");
    assert.equal(await user.page.locator("main img, main b").count(), 0);
  }
  await user.open("#/inspect");
  await user.write(`${configMap(`"${markup}"`).replace("ConfigMap", `"${markup}"`)}`);
  await user.sees(".verdict", markup);
  await user.page.locator(".cm-lint-marker").last().hover();
  await user.sees(".cm-tooltip", "<img");
  assert.equal(await user.page.locator("main img[src], main b").count(), 0);
});

scenario("input past a limit is refused, and the engine lives on", {}, async ({ user }) => {
  await user.open();
  await user.write(`${configMap("deep")}data: ${"[".repeat(5000)}${"]".repeat(5000)}\n---\n${configMap("fine")}`);
  await user.sees(".problem.error", "200");
  await user.sees(".verdict", "fine");
  await user.pick("huge.yaml", `${configMap("huge")}data:\n  a: |\n${`    ${"x".repeat(995)}\n`.repeat(17_500)}`);
  await user.sees(".problem.error", /16 Mi?B/);
  assert.equal(await user.page.locator(".problems .callout").count(), 0);
});
