import assert from "node:assert/strict";
import { configMap, crd } from "./rig/manifests";
import { scenario } from "./rig/scenario";

scenario("the overview sorts kinds by purpose, each with a line about it", {}, async ({ user }) => {
  await user.open("#/browse");
  const purposes = await user.page.locator(".purposes h2").allInnerTexts();
  assert.deepEqual(purposes.slice(0, 5), ["Workloads", "Network", "Configuration", "Storage", "Access"]);
  await user.sees(".purposes section", /^Workloads.*Deployment.*declarative updates/s);
  assert.equal(await user.page.locator(".gist:empty").count(), 0);
});

scenario("Browse filters a tree and sorts a table", {}, async ({ user }) => {
  const kinds = () => user.page.locator("main a.kind").allInnerTexts();
  await user.open("#/browse");
  await user.follow("By group");
  await user.fill("Filter", "hpa");
  assert.deepEqual(await kinds(), ["HorizontalPodAutoscaler", "HorizontalPodAutoscaler"]);
  await user.sees(".version-label", /v2\s*preferred/);
  await user.press(/^autoscaling/);
  assert.deepEqual(await kinds(), []);
  await user.fill("Filter", "role");
  await user.choose("Scope", "cluster");
  await user.choose("Verb", "watch");
  await user.follow("Table");
  await user.follow(/^Kind(?!scope)/);
  await user.follow(/^Kind(?!scope)/);
  assert.deepEqual(await kinds(), ["ClusterRoleBinding", "ClusterRole"]);
  await user.choose("Scope", "");
  assert.equal((await kinds()).length, 4);
});

scenario("Browse draws one page of 3,000 kinds at a time", {}, async ({ user }) => {
  await user.open("#/sources");
  await user.pick(
    "many.json",
    JSON.stringify({ apiVersion: "v1", kind: "List", items: Array.from({ length: 3000 }, (_, i) => crd(`Toy${i}x`)) }),
  );
  await user.sees(".sources", "many.json");
  await user.open("#/browse?q=toy");
  await user.page.locator(".more").getByRole("button", { name: "Next page" }).click();
  await user.sees(".pager", "page 2");
  assert.equal(await user.page.evaluate("scrollY"), 0);
  await user.reload();
  await user.sees(".pager", /3,000 of .*page 2/);
  assert.equal(await user.page.locator(".kinds li").count(), 150);
  await user.fill("Filter", "toy2999x");
  assert.doesNotMatch(user.page.url(), /page=/);
  await user.follow("Toy2999x");
  await user.sees(".outline [aria-current]", "Toy2999x");
  assert.ok((await user.page.locator(".outline li a").count()) <= 151);
});

scenario("a kind's page has its fields, their users, its history and a starter", {}, async ({ user }) => {
  await user.open("#/browse/apps/v1/Deployment?field=spec.template.spec");
  await user.page.locator(".users summary").click();
  await user.sees(".users", "CronJob.spec.jobTemplate.spec.template.spec");
  await user.sees(".entry", /^containers.*required/);
  await user.sees(".entry", /^dnsPolicy.*one of.*ClusterFirst/s);
  await user.sees(".entry", /^schedulingGates.*since 1\.26/);
  await user.press("Fields of spec.template.spec.tolerations");
  await user.sees(".entry", /^tolerationSeconds/);
  await user.press("Fields of spec.template");
  assert.equal(await user.page.locator(".fields").getByRole("link", { name: "containers" }).count(), 0);
  await user.sees(".aside", /Subresources.*scale/);
  await user.press("Open a starter manifest");
  await user.sees(".verdict", /Deployment.*accepted/);
  await user.open("#/browse/batch/v1/CronJob");
  await user.sees(".history li", /v1beta1.*1\.25/);
});

scenario("a kind opens on spec, with what is required first and boilerplate last", {}, async ({ user, host }) => {
  await user.open("#/browse/apps/v1/Deployment");
  const names = await user.page.locator(".fields .key").allInnerTexts();
  assert.deepEqual(names.slice(0, 3), ["spec", "selector", "template"]);
  assert.deepEqual(names.slice(-4), ["status", "metadata", "apiVersion", "kind"]);
  const releases = new Set(host.log.flatMap(({ path }) => /releases\/(1\.\d+)/.exec(path)?.[1] ?? []));
  assert.deepEqual([...releases], ["1.37"]);

  await user.open("#/browse/apps/v1/Deployment?field=spec.template.spec.restartPolicy");
  await user.sees(".selected .description a[href^='https://kubernetes.io/']", "pod-lifecycle");
});

scenario("the tree of kinds filters, and moves by keyboard", {}, async ({ user }) => {
  const press = async (...keys: string[]) => {
    for (const key of keys) {
      await user.page.keyboard.press(key);
      await user.settled();
    }
  };
  await user.open("#/browse/apps/v1/Deployment");
  await user.page.locator(".outline [aria-current]").focus();
  await press("ArrowDown", "Enter");
  await user.sees("h1", "ReplicaSet");
  await press("ArrowLeft", "ArrowLeft");
  await user.sees(".outline [aria-expanded=false]:focus", /^apps/);
  await press("ArrowDown", "ArrowRight", "ArrowRight", "Enter");
  await user.sees("h1", "SelfSubjectReview");

  await user.fill("Filter kinds", "cj");
  await press("Enter");
  await user.sees("h1", "CronJob");
  assert.deepEqual(await user.page.locator(".outline li a").allInnerTexts(), ["CronJob"]);
  await user.page.getByRole("textbox", { name: "Filter kinds" }).fill("job");
  await user.page.keyboard.press("Enter");
  await user.sees("h1", /^Job$/);
});

scenario("a field is found at any depth, and stays selected in the tree", {}, async ({ user }) => {
  await user.open("#/browse/batch/v1/CronJob");
  await user.fill("Find a field", "livenessprobe");
  await user.page.keyboard.press("Enter");
  await user.sees(".entry.selected", "spec.jobTemplate.spec.template.spec.containers.livenessProbe");
  await user.sees(".example a[aria-current]", "livenessProbe:");
  await user.fill("Find a field", "");
  await user.sees(".entry.selected", /^livenessProbe/);
});

scenario("a line of the example shows its field, and a field its line", {}, async ({ user }) => {
  await user.open("#/browse/apps/v1/Deployment");
  await user.page.locator(".example pre a", { hasText: "image:" }).click();
  await user.sees(".entry.selected", "spec.template.spec.containers.image");
  await user.follow("workingDir");
  await user.sees(".example a.added[aria-current]", "workingDir:");
  await user.follow("selector");
  await user.sees(".example a[aria-current]", "selector:");
  assert.equal(await user.page.locator(".example a.added").count(), 0);
});

scenario(
  "Priority has one table for two orders that agree, and ObjectMeta folds what isn't set",
  {},
  async ({ user }) => {
    await user.open("#/priority");
    assert.equal(await user.page.getByRole("columnheader", { name: "Rank" }).count(), 1);
    await user.follow("Inspect");
    await user.write(configMap("settings"));
    await user.sees(".metadata", "settings");
    assert.deepEqual(await user.page.locator(".metadata dt .name:visible").allInnerTexts(), ["name"]);
    await user.page.getByText(/^\d+ fields not set$/).click();
    await user.sees(".metadata", "resourceVersion");
  },
);

scenario("an unknown kind gets advice that the page can follow, and no flag", {}, async ({ user }) => {
  await user.open();
  await user.write("apiVersion: toys.example.com/v1\nkind: Kite\nmetadata: {name: red}\n");
  for (const address of ["inspect", "inspect?tab=convert", "inspect?tab=trace", "browse/toys.example.com/v1/Kite"]) {
    await user.open(`#/${address}`);
    await user.sees("main", "CRD");
    assert.doesNotMatch(await user.page.locator("main").innerText(), /--(from|pack|release|ignore)/);
  }
});
