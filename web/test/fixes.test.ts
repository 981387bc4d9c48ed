import assert from "node:assert/strict";
import { configMap, deployment } from "./rig/manifests";
import { scenario } from "./rig/scenario";

scenario("a tab has a fix, and hides no other mistake", {}, async ({ user }) => {
  await user.open();
  await user.write(`${configMap("a").replace("  name", "\tname")}colour: red\n`);
  await user.sees(".problem", "colour");
  await user.press("Indent with spaces");
  assert.equal(await user.editorText(), `${configMap("a")}colour: red\n`);
});

scenario("Enter indents after a key that opens a block, and follows a list's item", {}, async ({ user }) => {
  await user.open();
  await user.editor.focus();
  for (const line of ["zzz:", "zzy:", "- zzx: 1", "zzw: 2"]) {
    await user.page.keyboard.insertText(line);
    await user.page.keyboard.press("Enter");
  }
  assert.equal((await user.editorText()).trimEnd(), "zzz:\n  zzy:\n    - zzx: 1\n      zzw: 2");
});

scenario("the rules' problems are listed once, and their fixes mend them", { rules: true }, async ({ user }) => {
  await user.open();
  await user.rulesLoaded();
  await user.write(deployment.replace("labels: {app: web}", "labels: {app: wbe}"));
  await user.sees(".problem", /app: web.*app: wbe/);
  assert.equal(await user.page.locator(".cm-line:has(.cm-lintRange)").count(), 2);
  await user.press("Suggestion: Change the label to web");
  await user.sees(".summary", "no problems");

  await user.write("apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec:\n  ports:\n  - port: 99999\n");
  await user.sees(".summary", "1 rejected, 1 error");

  await user.write(`apiVersion: networking.k8s.io/v1beta1
kind: Ingress
metadata: {name: shop}
spec:
  rules:
  - http:
      paths:
      - backend:
          serviceName: web # ours
          servicePort: 80
`);
  await user.press("Convert to networking.k8s.io/v1");
  await user.sees(".summary", "no problems");
  assert.match(await user.editorText(), /name: web # ours/);
});

scenario("Clean replaces a List's item, and says what it drops", { rules: true }, async ({ user }) => {
  const pod = (uid: string, node: string, policy: string) =>
    `- apiVersion: v1\n  kind: Pod\n  metadata:\n    name: a\n${uid}  spec:\n${node}${policy}    containers: [{name: a, image: b}]\n`;
  const list = (item: string) => `apiVersion: v1\nkind: List\nitems:\n${item}`;
  await user.open("#/inspect?tab=clean");
  await user.write(list(pod("    uid: u1\n", "    nodeName: n1\n", "    restartPolicy: Always\n")));
  await user.rulesLoaded();
  await user.sees(".callout", "spec.nodeName is dropped");
  await user.choose("What to drop", "defaults");
  await user.press("Replace the original");
  assert.equal(await user.editorText(), list(pod("", "", "")));
});

scenario("reopening a file brings it up to date", {}, async ({ user }) => {
  await user.open();
  await user.pick("app.yaml", configMap("app"));
  await user.sees(".summary", "1 object");
  await user.pick("app.yaml", `${configMap("app")}colour: red\n`);
  await user.sees(".summary", "1 object, 1 rejected");
  assert.deepEqual(await user.page.locator("button.file").allInnerTexts(), ["app.yaml"]);
});

scenario("a manifest that quotes OpenAPI is no dump", {}, async ({ user }) => {
  await user.open();
  await user.write(`${configMap("a")}data:\n  api: |\n    { "openapi": "3.0.0" }\n---\n${deployment}  colour: red\n`);
  await user.sees(".summary", "2 objects, 1 rejected");
});
