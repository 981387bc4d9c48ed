import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { kiteCRD } from "./rig/manifests";
import { binary, root, run, scratchFolder } from "./rig/project";
import { scenario } from "./rig/scenario";

const crowded = join(root, "samples/clusters/crowded.json");

scenario("a gzipped dump loads, and an unreadable file leaves it alone", {}, async ({ user }) => {
  await user.open("#/sources");
  await user.pick("cluster.bin", gzipSync(readFileSync(crowded)));
  await user.sees(".sources", "cluster.bin");
  await user.pick("notes.txt", "buy milk");
  await user.sees(".notice.error", "notes.txt");
  assert.equal(await user.page.locator(".sources > li").count(), 2);
  await user.open("#/resolve?q=octopus");
  await user.sees(".winner", "octopodes.zoo.example.org");
  await user.follow("Sources");
  await user.press("Remove cluster.bin");
  await user.page.goBack();
  await user.sees(".outcome", "No match");
});

scenario(
  "a dump can be pasted, in Sources or in the editor",
  { permissions: ["clipboard-read", "clipboard-write"] },
  async ({ user }) => {
    await user.open("#/sources");
    await user.press("Copy Command");
    assert.match(
      await user.page.evaluate<string>("navigator.clipboard.readText()"),
      /kubectl get crd -o json; \} > cluster\.json$/,
    );
    await user.page.locator(".paste summary").click();
    await user.fill("Paste a dump or CRDs", kiteCRD);
    await user.press("Load");
    await user.sees(".sources", "Pasted text");

    await user.follow("Inspect");
    await user.write(
      "NAME    SHORTNAMES   APIVERSION            NAMESPACED   KIND\nyoyos   yo           toys.example.org/v1   true         Yoyo\n",
    );
    await user.press("Load it as a source");
    await user.sees(".welcome", "Paste one");
    await user.open("#/resolve?q=yo");
    await user.sees(".winner", "yoyos.toys.example.org");
  },
);

scenario("a kubectl cache with two clusters offers the choice", {}, async ({ user }) => {
  const cache = scratchFolder();
  for (const [cluster, name, kind] of [
    ["a.example.com", "kites", "Kite"],
    ["b.example.com", "yoyos", "Yoyo"],
  ] as const) {
    const folder = join(cache, "discovery", cluster);
    const version = { groupVersion: "toys.example.com/v1", version: "v1" };
    const groups = [{ name: "toys.example.com", versions: [version], preferredVersion: version }];
    const resources = [{ name, kind, singularName: "", namespaced: true, verbs: ["get", "list"] }];
    mkdirSync(join(folder, version.groupVersion), { recursive: true });
    writeFileSync(
      join(folder, "servergroups.json"),
      JSON.stringify({ kind: "APIGroupList", apiVersion: "v1", groups }),
    );
    writeFileSync(
      join(folder, version.groupVersion, "serverresources.json"),
      JSON.stringify({ kind: "APIResourceList", apiVersion: "v1", ...version, resources }),
    );
  }
  await user.open("#/sources");
  await user.page.locator("input[webkitdirectory]").setInputFiles(cache);
  await user.choose("Cluster", "b.example.com");
  await user.follow("Browse");
  await user.sees(".kinds", "Yoyo");
  await user.reload();
  assert.deepEqual(await user.page.locator("main a.kind").allInnerTexts(), ["Yoyo"]);
});

scenario("the Gateway API's CRDs load, browse, search and pass an example", {}, async ({ user }) => {
  const download = run("go", ["mod", "download", "-json", "sigs.k8s.io/gateway-api@v1.6.3"], { cwd: scratchFolder() });
  const module = (JSON.parse(download) as { Dir: string }).Dir;
  await user.open("#/sources");
  await user.page.locator("input[webkitdirectory]").setInputFiles(join(module, "config/crd/experimental"));
  await user.sees(".sources", "experimental");
  await user.open("#/browse?q=httproute");
  await user.follow("HTTPRoute");
  await user.press("Fields of spec");
  await user.sees(".entry", /^rules.*CEL/s);
  await user.press("Search");
  await user.fill("Search the catalog", "backendRefs");
  await user.sees(".hits", "GRPCRoute.spec.rules.backendRefs");
  await user.page.keyboard.press("Escape");
  await user.follow("Inspect");
  await user.page.locator("input[type=file]").first().setInputFiles(join(module, "examples/standard/basic-http.yaml"));
  await user.sees(".summary", "3 objects, no problems");
});

scenario("`kindscope site` builds in a cluster, a release and a teacher's lesson", {}, async ({ user, host }) => {
  const folder = scratchFolder();
  mkdirSync(join(folder, "lessons"));
  writeFileSync(join(folder, "lessons/ours.md"), "# Our cluster\n\nWhat we run.\n\n```try resolve\nsvc\n```\n");
  writeFileSync(join(folder, "kite.json"), kiteCRD);
  run(binary, ["site", "out", "--from", "kite.json", "--release", "1.30", "--lessons", "lessons"], { cwd: folder });
  host.folder = join(folder, "out");
  await user.open("#/resolve?q=kite");
  await user.sees(".winner", "kites.toys.example.com");
  await user.sees(".status", "Kubernetes 1.30");
  await user.open("#/learn/ours");
  await user.sees(".output", "services");
});

scenario("`kindscope serve` opens the page on loopback with its sources", {}, async ({ user }) => {
  const server = spawn(binary, ["serve", "--listen", "127.0.0.1:0", crowded], { stdio: ["ignore", "pipe", "inherit"] });
  try {
    const [printed] = (await once(server.stdout, "data")) as [Buffer];
    user.siteUrl = /http:\/\/127\.0\.0\.1:\d+\//.exec(printed.toString())?.[0] ?? assert.fail(printed.toString());
    await user.open("#/resolve?q=human");
    await user.sees(".winner", "people.zoo.example.org");
  } finally {
    server.kill();
  }
});
