import assert from "node:assert/strict";
import { crd, oldCronJob } from "./rig/manifests";
import { scenario } from "./rig/scenario";

scenario("back, forward and reload keep each view", {}, async ({ user }) => {
  await user.open();
  await user.follow("Resolve");
  await user.page.keyboard.type("deploy/web", { delay: 10 });
  await user.sees(".outcome", "deployments/web");
  await user.follow("Deployment");
  await user.sees("h1", "Deployment");
  await user.page.goBack();
  await user.sees(".winner", "deployments.apps");
  assert.equal(await user.page.locator(".prompt input").inputValue(), "deploy/web");
  await user.page.goBack();
  await user.editor.waitFor();
  await user.page.goForward();
  await user.page.goForward();
  await user.reload();
  await user.sees(".names", /Plural\s*deployments/);
  assert.equal(user.page.url(), `${user.siteUrl}#/browse/apps/v1/Deployment`);
  assert.equal(await user.page.title(), "Deployment · Kindscope");
});

scenario("a bad address gets an explanation", {}, async ({ user }) => {
  await user.open("#100%");
  await user.sees("h1", "No such page");
  await user.open("#/browse/apps");
  await user.sees("h1", "No such kind");
  await user.open("#/browse/batch/v1beta1/CronJob");
  await user.sees(".callout", "1.25");
  await user.open("#/inspect?share=1.AAAA");
  await user.sees(".notice", "damaged");
  await user.open("#/inspect?share=2.AAAA");
  await user.sees(".notice", "format 2");
});

scenario("the request builder goes both ways", {}, async ({ user }) => {
  await user.open("#/browse/apps/v1/Deployment?tab=request");
  await user.choose("Verb", "list");
  await user.fill("Namespace", "");
  await user.fill("Label selector", "app in (a, b)");
  await user.sees(".request", "GET /apis/apps/v1/deployments?labelSelector=app+in+%28a%2C");
  await user.sees(".code", /kubectl get .*'app in/);
  await user.fill("URL of a request", "DELETE /api/v1/namespaces/shop/pods/web?dryRun=All");
  await user.follow("Open this call in the builder");
  await user.sees("h1", "Pod");
  await user.sees(".request", "DELETE /api/v1/namespaces/shop/pods/web");
  assert.ok(await user.page.getByLabel("Dry run").isChecked());
  await user.choose("Subresource", "exec");
  await user.choose("Verb", "create");
  await user.sees(".callout", "kubectl exec has no dry run");
  assert.equal(await user.page.getByRole("button", { name: "Copy kubectl" }).count(), 0);
});

scenario("search works from anywhere, by keyboard", {}, async ({ user }) => {
  await user.open("#/browse");
  await user.page.keyboard.press("/");
  await user.page.keyboard.type("tolerations");
  await user.sees(".hits", "Deployment.spec.template.spec.tolerations");
  await user.settled();
  await user.page.keyboard.press("ArrowDown");
  await user.page.keyboard.press("Enter");
  await user.sees(".entry.selected", /^tolerations/);
  await user.page.keyboard.press("Control+k");
  await user.page.keyboard.type("hpa");
  await user.sees("#search", /results?/);
  await user.page.keyboard.press("Enter");
  await user.sees("h1", "HorizontalPodAutoscaler");
});

scenario("Resolve names the winner, the reason and the way to each loser", {}, async ({ user }) => {
  await user.open("#/resolve");
  await user.press("Load the crowded example cluster");
  await user.sees(".winner", "certificates.certs.example.com");
  await user.sees(".steps", /short name/i);
  await user.page.locator(".losers .chip").first().click();
  await user.sees(".winner", "certificates.net.example.org");
  await user.fill("Name after kubectl get", "all");
  await user.sees(".outcome", /pods.*services.*routes/);
  await user.fill("Name after kubectl get", "deploymnets");
  await user.follow("deployments");
  await user.page.locator(".chosen .rank").first().click();
  await user.sees("tr.selected", "apps/v1");
});

scenario("Priority lists contests, and previews a CRD without installing it", {}, async ({ user }) => {
  await user.loadExampleCluster();
  await user.follow("Priority");
  await user.sees("tbody tr", /clusters.*fleet\.example\.org.*postgres\.example\.com.*no warning/);
  await user.press("Try an example");
  await user.sees(".preview tr", /^certificates.*takes over.*certs\.example\.com/);
  await user.sees(".preview tr", /^cm.*loses.*configmaps/);
  assert.equal(
    await user.page.getByRole("group", { name: "Contested names" }).getByText("acme.example.com").count(),
    0,
  );
  await user.press("Add it to the catalog");
  await user.sees("[aria-label='Contested names']", "acme.example.com");
});

scenario("Compare puts breaking changes first, for releases, CRDs and the editor", {}, async ({ user }) => {
  await user.open();
  await user.write(oldCronJob);
  await user.open("#/compare?old=1.24&new=1.25");
  await user.sees(".change:first-child", "breaking");
  await user.sees(".mine .news", /1\.25.*batch\/v1.*line 1/);
  await user.fill("Filter the changes", "PodSecurityPolicy");
  await user.sees(".change", /removed.*PodSecurityPolicy/);

  await user.open("#/compare");
  for (const [side, properties] of [
    ["From", { tail: { type: "string" } }],
    ["To", {}],
  ] as const) {
    const file = {
      name: `${side}.json`,
      mimeType: "text/plain",
      buffer: Buffer.from(JSON.stringify(crd("Kite", properties))),
    };
    await user.page.getByRole("group", { name: side }).locator("input[type=file]").setInputFiles(file);
    await user.sees(".filters h2", file.name);
  }
  await user.sees(".change", /breaking.*Kite.*spec\.tail/);

  await user.open("#/browse/autoscaling/v1/HorizontalPodAutoscaler");
  await user.follow("compare");
  await user.sees(".change", "targetCPUUtilizationPercentage");
});

scenario("the Scheme view runs the real Scheme", { rules: true }, async ({ user }) => {
  await user.open("#/scheme");
  await user.rulesLoaded();
  await user.follow("Pod, and its field selectors");
  await user.sees(".registered", /k8s\.io\/api\/core\/v1\.Pod.*spec\.nodeName/);
  await user.fill("Filter", "WatchEvent");
  await user.sees("tbody tr", /WatchEvent.*AddToGroupVersion/);
  await user.follow("Four roles");
  await user.sees(".output", "averageUtilization");
  await user.follow("Encode");
  await user.sees(".output", /protobuf/i);
  await user.follow("Decode");
  await user.sees(".output", /ConfigMap.*demo/s);
  await user.fill("Input", "not protobuf");
  await user.page.locator(".output .callout.error").waitFor();
});

scenario(
  "a removed field opens on the side that has it, and a shared type's change is listed once",
  {},
  async ({ user }) => {
    await user.open("#/compare?old=1.24&new=1.25&q=clusterName");
    await user.page.locator(".change a").first().click();
    await user.sees(".callout", "Kubernetes 1.24");
    await user.sees("main", "clusterName");
    await user.open("#/compare?old=1.24&new=1.25&q=hostUsers");
    await user.sees(".change", /hostUsers.*Deployment/s);
    assert.equal(await user.page.locator(".change").count(), 1);
    await user.open("#/compare?old=1.24&new=1.25&oldKind=psp");
    await user.sees(".change", /removed.*PodSecurityPolicy/);
  },
);

scenario("a line of kubectl's log is read as a request", {}, async ({ user }) => {
  await user.open("#/browse/apps/v1/Deployment?tab=request");
  await user.fill(
    "URL of a request",
    "I0102 03:04:05.000000 1 round_trippers.go:553] GET https://10.0.0.1:6443/api/v1/namespaces/shop/pods/web 200 OK in 12 milliseconds",
  );
  await user.follow("Open this call in the builder");
  await user.sees(".request", /GET \/api\/v1\/namespaces\/shop\/pods\/web\s*$/);
});
