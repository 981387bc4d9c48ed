import assert from "node:assert/strict";
import { deployment, secret } from "./rig/manifests";
import { scenario } from "./rig/scenario";

scenario("a plan shows the diff and the owners, and Trace the merge", { rules: true }, async ({ user }) => {
  await user.open("#/inspect?tab=plan");
  await user.write(deployment);
  await user.rulesLoaded();
  await user.press("Treat this file as applied");
  await user.sees(".plan h2", "would stay as it is");

  await user.write(deployment.replace("1.27", "1.28"));
  await user.sees(".field-changes", /containers\[name=web\]\.image.*nginx:1\.27.*nginx:1\.28/s);
  await user.sees(".plan table", "kubectl-client-side-apply");
  await user.follow("Trace");
  await user.sees(".steps", /merge/i);

  await user.write(deployment.replaceAll("app: web", "app: shop"));
  await user.sees(".problem.error", /immutable.*\(cluster\):9/s);
  await user.press("Clear the live objects");
  await user.sees(".summary", "no problems");
});

scenario("a plan says what it leaves out, and why an object is rejected", { rules: true }, async ({ user }) => {
  const service = (metadata: string, spec: string) =>
    `apiVersion: v1\nkind: Service\nmetadata: {name: web${metadata}}\nspec:\n  ports: [{port: 80}]\n${spec}`;
  await user.open("#/inspect?tab=plan");
  await user.write(service("", "  clusterIP: None\n---\nkind: [\n"));
  await user.rulesLoaded();
  await user.press("Paste live objects");
  await user.page.keyboard.type("Name:   web");
  await user.sees(".plan .left-out", /no live objects.*kubectl describe/s);
  await user.sees(".plan .left-out", /leaves them out.*isn't valid YAML/s);

  await user.write(service(", uid: u1", "  clusterIP: 10.0.0.1\n  clusterIPs: [10.0.0.1]\n"), user.liveEditor);
  await user.editor.getByText("clusterIP", { exact: true }).click();
  await user.sees(".plan", /would be rejected.*6:14.*may not change once set.*no managedFields/s);
  await user.sees(".cm-line:has(.cm-lintRange-error)", "clusterIP: None");
});

const owned = `apiVersion: v1
kind: ConfigMap
metadata:
  name: workers
  uid: u1
  managedFields:
  - {manager: autoscaler, operation: Apply, apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {"f:data": {"f:count": {}}}}
data: {count: "9"}
`;

scenario("live objects and the way to apply are stored and shared", { rules: true }, async ({ user, stranger }) => {
  await user.open("#/inspect?tab=plan");
  await user.write('{apiVersion: v1, kind: ConfigMap, metadata: {name: workers}, data: {count: "2"}}');
  await user.press("Paste live objects");
  await user.write(`${owned}---\n${secret}`, user.liveEditor);
  await user.choose("Apply mode", "server");
  await user.fill("Field manager", "ci");
  assert.doesNotMatch(await user.storedWith("login"), /hunter2/);
  await user.reload();
  await user.rulesLoaded();
  await user.sees(".problem.error", 'the manager "autoscaler" owns this field');

  await user.page.getByLabel("Force conflicts").click();
  await user.write(`${owned}---\n${secret}`, user.liveEditor);
  await user.press("Share");
  await user.sees("#share", /The live objects.*Left out.*Secret login/s);
  const reader = await stranger();
  await reader.open(await user.link());
  await reader.rulesLoaded();
  await reader.sees(".changes-hands", /data\.count\s*autoscaler.*ci/s);
  assert.equal(await reader.editorText(reader.liveEditor), owned);
});

scenario("a feature gate can be switched", { rules: true }, async ({ user }) => {
  await user.open("#/inspect?tab=releases");
  await user.write(`${deployment}        lifecycle: {stopSignal: SIGTERM}\n      os: {name: linux}\n`);
  await user.rulesLoaded();
  await user.sees(".problem.warning", /ContainerStopSignals.*alpha/);
  await user.press(/^Feature gates/);
  await user.fill("Filter the gates", "stopsignal");
  await user.page.getByRole("switch", { name: "ContainerStopSignals" }).click();
  await user.sees(".summary", "no problems");
  await user.sees(".status", "1 feature gate switched");
  await user.press("Reset the feature gates");
  await user.sees(".problem.warning", "ContainerStopSignals");
});

const quota = (hard: string, used: string) => `apiVersion: v1
kind: ResourceQuota
metadata: {name: team}
spec:
  hard: {pods: "${hard}"}
status:
  used: {pods: "${used}"}
`;

scenario("an update of the status is stored and shared", { rules: true }, async ({ user, stranger }) => {
  await user.open("#/inspect?tab=plan");
  await user.write(quota("20", "4"));
  await user.press("Paste live objects");
  await user.write(quota("10", "3"), user.liveEditor);
  await user.sees(".field-changes", "spec.hard.pods");
  await user.choose("Subresource", "/status");
  await user.sees(".field-changes", /^status\.used\.pods.*"3".*"4"/s);
  await user.choose("Apply mode", "server/status");
  await user.storedWith("server/status");
  await user.sees(".problem.warning", "an update of status ignores this change");

  await user.press("Share");
  const reader = await stranger();
  await reader.open(await user.link());
  await reader.rulesLoaded();
  await reader.sees(".plan", /status\.used\.pods.*kubectl \(Apply, status\)/s);
});
