import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { configMap, deployment, kiteCRD } from "./rig/manifests";
import { binary, builtSite, run, scratchFolder } from "./rig/project";
import { scenario } from "./rig/scenario";

const withServiceWorker = { rules: true, serviceWorkers: "allow" } as const;

scenario("after one visit everything works with the host gone", withServiceWorker, async ({ user, host }) => {
  await user.open();
  await user.rulesLoaded();
  await user.sees(".status", "Works offline");
  assert.equal(host.log.filter(({ path }) => path.includes("rules.wasm")).length, 1);
  host.stop();

  await user.choose("Kubernetes release", "1.21");
  await user.sees(".status", "Kubernetes 1.21");
  await user.reload();
  await user.rulesLoaded();
  await user.sees(".status", "Works offline");
  await user.choose("Kubernetes release", "1.37");
  await user.write(deployment);
  for (const [address, text] of Object.entries({
    "inspect?tab=stored": "revisionHistoryLimit",
    "browse/core/v1/Pod": "Pod is a collection of containers",
    "resolve?q=po": "pods",
    priority: "events",
    "compare?old=1.20&new=1.31": "breaking",
    scheme: "registrations",
    "learn/who-wins-a-name": "certs.example.com",
  })) {
    await user.open(`#/${address}`);
    await user.sees("main", text);
  }
  await user.loadExampleCluster();
  await user.page.getByRole("link", { name: "Third-party notices" }).click();
  await user.sees("body", /@codemirror\/view[^]*k8s\.io\/kubernetes/);
});

scenario(
  "an update keeps the text, mixes no files, and touches no other cache",
  withServiceWorker,
  async ({ user, host, anotherTab }) => {
    const cacheNames = (visitor = user) => visitor.page.evaluate<string[]>("caches.keys()");
    await user.open();
    await user.page.evaluate("caches.open('another app')");
    await user.write(configMap("kept"));
    await user.rulesLoaded();
    await user.sees(".status", "Works offline");
    const before = await cacheNames();

    const folder = scratchFolder();
    writeFileSync(join(folder, "kite.json"), kiteCRD);
    run(binary, ["site", "next", "--from", "kite.json"], { cwd: folder });
    host.folder = join(folder, "next");
    const updated = await anotherTab();
    const versions = new Set<string>();
    updated.page.on("request", (request) => versions.add(/v-[0-9a-f]+/.exec(request.url())?.[0] ?? ""));
    await updated.open("#/resolve?q=kite");
    await updated.sees(".winner", "kites");
    await updated.rulesLoaded();
    await updated.sees(".status", "Works offline");
    assert.deepEqual(
      [...versions].filter((version) => version && before.join().includes(version)),
      [],
    );

    // The host no longer has the old version, but the tab that runs it still needs its files.
    await user.choose("Kubernetes release", "1.22");
    await user.sees(".status", "Kubernetes 1.22");
    await user.page.close();
    await updated.follow("Inspect");
    await updated.reload();
    await updated.sees(".verdict", "kept");
    await updated.rulesLoaded();
    await updated.sees(".status", "Works offline");
    const after = await cacheNames(updated);
    assert.deepEqual(
      after.filter((name) => before.includes(name)),
      ["another app"],
    );
    assert.equal(after.length, 2);
  },
);

scenario(
  "the page can be installed as an app",
  { notInFirefox: "only Chromium's DevTools protocol tells whether a page can be installed" },
  async ({ user }) => {
    await user.open();
    const session = await user.page.context().newCDPSession(user.page);
    const { installabilityErrors } = await session.send("Page.getInstallabilityErrors");
    assert.deepEqual(
      installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"),
      [],
    );
    assert.deepEqual((await session.send("Page.getAppManifest")).errors, []);
  },
);

scenario("the first answer takes at most 4.5 MB", {}, async ({ user, host }) => {
  await user.open();
  await user.write(deployment);
  await user.sees(".verdict", "accepted");
  const bytes = host.log.reduce((sum, entry) => sum + entry.bytes, 0);
  assert.ok(bytes <= 4_500_000, `${bytes} bytes`);
});

scenario("the shell paints without wasm, and says when that can't be had", {}, async ({ user, host }) => {
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  await user.page.route("**/*.wasm.*", (route) => held.then(() => route.continue()));
  await user.page.goto(host.url);
  await user.sees(".first-screen", "What does Kubernetes make of this manifest?");
  host.refused = /page\.wasm/;
  release();
  await user.sees(".reason", /page\.wasm.*503/);
});

scenario("a host may unpack the compressed files itself", {}, async ({ user, host }) => {
  host.encoded = /\.(gz|br)$/;
  await user.open("#/browse/core/v1/Pod");
  await user.sees(".entry", /^spec.*desired behavior/s);
});

scenario("opened as a file, the page explains how to serve it", {}, async ({ user }) => {
  await user.page.goto(pathToFileURL(join(builtSite, "index.html")).href);
  await user.sees("main", /needs a web server.*kindscope serve/s);
});

scenario("the Content-Security-Policy allows only the site's own files", {}, async ({ user }) => {
  const policy = /content="(default-src[^"]*)"/.exec(readFileSync(join(builtSite, "index.html"), "utf8"))?.[1] ?? "";
  const allowed = new Set(policy.split("; ").flatMap((directive) => directive.split(" ").slice(1)));
  assert.deepEqual(allowed, new Set(["'none'", "'self'", "'wasm-unsafe-eval'"]));
  await user.open();
  assert.equal(await user.page.locator(".cm-editor").evaluate((editor) => getComputedStyle(editor).display), "flex");
});
