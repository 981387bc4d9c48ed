import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { crd, kiteCRD, secret } from "./rig/manifests";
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
  await user.pickFolder(cache);
  await user.choose("Cluster", "b.example.com");
  await user.follow("Browse");
  await user.sees(".kinds", "Yoyo");
  await user.reload();
  assert.deepEqual(await user.page.locator("main a.kind").allInnerTexts(), ["Yoyo"]);
});

scenario("a folder of CRDs loads, browses, searches and passes an example", {}, async ({ user }) => {
  const doors = join(root, "scheme/testdata/doors");
  await user.open("#/sources");
  await user.pickFolder(join(doors, "crds"));
  await user.sees(".sources", "crds");
  await user.open("#/browse?q=webpath");
  await user.follow("WebPath");
  await user.sees(".entry", /^turns.*CEL/s);
  await user.press("Search");
  await user.fill("Search the catalog", "destinations");
  await user.sees(".hits", "WebPath.spec.turns.destinations");
  await user.page.keyboard.press("Escape");
  await user.follow("Inspect");
  await user.page.locator("input[type=file]").first().setInputFiles(join(doors, "examples/shop.yaml"));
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

const table = (plural: string, kind: string) =>
  `NAME    SHORTNAMES   APIVERSION            NAMESPACED   KIND\n${plural}   toy          toys.example.org/v1   true         ${kind}\n`;

scenario("two dumps of one name are told apart, and an undo leaves the later in use", {}, async ({ user }) => {
  await user.open("#/sources");
  await user.pick("cluster.txt", table("yoyos", "Yoyo"));
  await user.sees(".sources", "cluster.txt");
  await user.pick("cluster.txt", table("kites", "Kite"));
  await user.sees(".sources", "cluster.txt (2)");
  await user.press("Remove cluster.txt");
  await user.undo();
  await user.sees(".sources > li:nth-child(2)", "replaced by a later dump");
  await user.open("#/resolve?q=toy");
  await user.sees(".winner", "kites");
});

scenario("a preview takes the place of the last", {}, async ({ user }) => {
  for (const kind of ["Kite", "Yoyo"]) {
    await user.open("#/priority");
    await user.pick(`${kind}.json`, JSON.stringify(crd(kind)));
    await user.sees(".preview", kind);
  }
  await user.follow("Sources");
  assert.deepEqual(await user.page.getByRole("link", { name: /previewing/ }).allInnerTexts(), [
    "Priority is previewing Yoyo.json",
  ]);
});

scenario("Back and Forward in Compare bring back the file that a side had", {}, async ({ user }) => {
  const shows = async (kind: string) => {
    await user.page.locator(".sides option:checked", { hasText: `${kind}.json` }).waitFor({ state: "attached" });
    await user.settled();
    await user.sees("main .answer", kind);
    assert.equal(await user.page.locator(".callout.error").count(), 0);
    assert.equal(await user.page.getByLabel("From").locator("option", { hasText: ".json" }).count(), 1);
  };
  await user.open("#/compare");
  for (const kind of ["Kite", "Yoyo", "Ball"]) {
    await user.pick(`${kind}.json`, JSON.stringify(crd(kind)));
    await shows(kind);
  }
  for (const [step, kind] of [
    [-1, "Yoyo"],
    [-1, "Kite"],
    [2, "Ball"],
  ] as const) {
    await user.page.evaluate(`history.go(${step})`);
    await shows(kind);
  }
  await user.open("#/compare?old=source:of-another-browser");
  await user.sees(".callout.note", "isn't loaded in this tab");
});

scenario("a Secret inside an archive isn't stored, and the rest is", {}, async ({ user }) => {
  await user.open("#/sources");
  await user.pick("install.yaml.gz", gzipSync(`${secret}---\n${kiteCRD}`));
  assert.doesNotMatch(await user.storedWith("Kite"), /hunter2/);
  await user.reload();
  await user.sees(".sources", "Only discovery, OpenAPI and CRDs are stored");
  await user.open("#/resolve?q=kite");
  await user.sees(".winner", "kites.toys.example.com");
});

scenario("search finds the editor's CRD after a reload, and opens it", {}, async ({ user }) => {
  await user.open();
  await user.write(kiteCRD);
  await user.storedWith("Kite");
  await user.follow("Browse");
  await user.reload();
  await user.press("Search");
  await user.fill("Search the catalog", "kite.spec.colour");
  await user.page.locator(".hits a", { hasText: "Kite.spec.colour" }).first().click();
  await user.sees("main", /colour.*red.*blue/s);
});
