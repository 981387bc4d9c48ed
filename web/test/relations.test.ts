import { configMap, deployment } from "./rig/manifests";
import { scenario } from "./rig/scenario";

const service = (app: string) =>
  `{apiVersion: v1, kind: Service, metadata: {name: front, namespace: shop}, spec: {selector: {app: ${app}}, ports: [{port: 80}]}}\n`;
const reads = (key: string) =>
  `        - {name: ${key}, valueFrom: {configMapKeyRef: {name: settings, key: ${key}}}}\n`;

scenario("references are a graph that shows what points at nothing", {}, async ({ user }) => {
  await user.open("#/inspect?tab=references");
  await user.write(`${deployment}      serviceAccountName: robot\n---\n${service("web")}`);
  for (const name of ["front", "web", "robot"]) await user.sees("[data-part=node]", name);
  await user.sees(".relations .problem.note", "no ServiceAccount robot");
  await user.sees(".summary", "no problems");
});

scenario("every broken reference is counted, marked and listed", {}, async ({ user }) => {
  const settings = `${configMap("settings")}data: {color: red}\n`;
  await user.open();
  await user.write(
    `${deployment}        env:\n${reads("colour")}${reads("size")}---\n${service("wbe")}---\n${settings}`,
  );
  await user.sees(".summary", "3 objects, 3 warnings");
  for (const line of ["key: colour", "key: size", "app: wbe"]) await user.sees(".cm-line:has(.cm-lintRange)", line);
  await user.follow("References, 3 warnings");
  await user.sees(".relations", /no key colour.*no key size.*app=wbe/s);
  await user.write(`${deployment}---\n${service("web")}`);
  await user.sees(".summary", "no problems");
  await user.sees(".tabs a", /^References$/);
});

scenario("live objects can be pasted first, and are in both graphs", {}, async ({ user }) => {
  const owned = `apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web-1, namespace: shop, ownerReferences: [{kind: Deployment, name: web, uid: u1, controller: true}]}
`;
  await user.open();
  await user.press(/^In the cluster/);
  await user.write(`${deployment.replace("name: web", "name: web\n  uid: u1")}---\n${owned}`, user.liveEditor);
  await user.sees(".summary", "2 live objects");
  await user.follow("owners");
  await user.page.getByRole("button", { name: "ReplicaSet web-1" }).press("Enter");
  await user.sees(".live .cm-focused .cm-activeLine", "apiVersion: apps/v1");

  await user.write(service("web"));
  await user.follow("References");
  await user.sees("[data-part=node]", /Deployment web: In the cluster/);
  await user.sees(".summary", "1 object, no problems");
});
