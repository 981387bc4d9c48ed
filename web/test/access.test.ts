import assert from "node:assert/strict";
import { configMap, kiteCRD, secret } from "./rig/manifests";
import { scenario } from "./rig/scenario";

const liveRole = `apiVersion: v1
items:
- apiVersion: v1
  kind: ConfigMap
  metadata: {name: unrelated-live, namespace: shop}
- apiVersion: rbac.authorization.k8s.io/v1
  kind: ClusterRole
  metadata: {name: flyer, uid: u1}
  rules:
  - {apiGroups: ["*"], resources: [kites, namespaces], verbs: [get]}
  - {apiGroups: [""], resources: [users], verbs: [impersonate]}
kind: List
metadata:
  resourceVersion: ""
`;

const binding = `apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: flyers, namespace: shop}
roleRef: {kind: ClusterRole, name: flyer}
subjects: [{kind: Group, name: flyers}]
`;

scenario("each view of access gives its reason, from the example on", { rules: true }, async ({ user }) => {
  await user.open("#/browse?as=access");
  await user.rulesLoaded();
  await user.press("Open example roles");
  await user.follow("get configmaps: only for settings");
  await user.sees(".decision", /yes.*named settings.*shop\/deployer/);
  await user.follow("delete pods: not allowed");
  await user.sees(".decision", /no.*The rule lacks the verb delete/);

  await user.follow("Pod");
  await user.sees(".holders li", /ci\/deployer\s*get\s*list\s*In shop/);
  await user.choose("Subresource", "exec");
  await user.follow("create");
  await user.sees(".decision", /A member of developers may create pods\/exec.*system:aggregate-to-edit/);

  await user.follow("Request builder");
  await user.follow("Group developers");
  await user.sees(".may-make", /no.*only applies in the namespace shop/);
  await user.fill("Namespace", "shop");
  await user.sees(".may-make", /yes.*may get pods\/exec.*yes.*may create pods\/exec/);
  await user.press(/^access\.yaml:/);
  await user.sees(".cm-line", "name: developers");
});

scenario(
  "a link to a user's access carries the roles, and nothing else",
  { rules: true },
  async ({ user, stranger }) => {
    await user.open();
    await user.write([configMap("unrelated"), secret, `${kiteCRD}\n`, binding].join("---\n"));
    await user.press(/^In the cluster/);
    await user.write(liveRole, user.liveEditor);
    await user.open("#/browse?as=access");
    await user.rulesLoaded();
    await user.follow("Group flyers");
    await user.follow("impersonate users: allowed");
    await user.sees(".others .decision", "yes");
    await user.follow("get namespaces: only for shop");
    await user.sees(".decision", "yes");
    await user.follow("get kites: allowed");
    const reason = await user.page.locator(".decision").innerText();
    assert.match(reason, /\(cluster\):10/);
    await user.press("Share");

    const reader = await stranger();
    await reader.open(await user.link());
    await reader.rulesLoaded();
    assert.equal(await reader.page.locator(".decision").innerText(), reason);
    assert.doesNotMatch(await reader.storedWith("flyers"), /unrelated|hunter2/);
  },
);
