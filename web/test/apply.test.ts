import assert from "node:assert/strict";
import { deployment, secret } from "./rig/manifests";
import { scenario } from "./rig/scenario";

scenario("a plan shows the diff and the owners, and Trace the merge", { rules: true }, async ({ user }) => {
  await user.open("#/inspect?tab=plan");
  await user.write(deployment);
  await user.rulesLoaded();
  await user.press("Take this file as applied");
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
