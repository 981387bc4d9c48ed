import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { configMap } from "./rig/manifests";
import { binary, root, run, scratchFolder, writeFolder } from "./rig/project";
import { scenario } from "./rig/scenario";
import type { Visitor } from "./rig/visitor";

const patch = "overlays/production/size.yaml";
const withRules = { rules: true };

function copyOfExample(more: Record<string, string | Buffer> = {}): string {
  const folder = join(scratchFolder(), "shop");
  cpSync(join(root, "samples/repository"), folder, { recursive: true });
  return writeFolder(more, folder);
}

async function openExample(user: Visitor): Promise<void> {
  await user.open();
  await user.press(/^A repository/);
  await user.sees(".summary", /^9 objects, 1 rejected, 1 error/);
  await user.settled();
}

async function showFile(user: Visitor, name: string): Promise<void> {
  await user.fill("Filter by path", name);
  await user.page.locator(".file-tree a").first().click();
  await user.sees(".file-bar", name);
  await user.fill("Filter by path", "");
}

async function replace(user: Visitor, old: string, text: string): Promise<void> {
  await user.write((await user.editorText(user.folderEditor)).replace(old, text), user.folderEditor);
}

scenario("a problem is marked in its patch, and each built line leads to its origin", withRules, async ({ user }) => {
  await openExample(user);
  await user.sees(".file-bar", patch);
  await user.sees(".cm-lintRange-error", "512Mi");
  await user.sees(".file-tree a[aria-current]", /size.yaml\s*1/);
  await user.sees(".built .error", "memory: 512Mi");
  await user.press(/memory: 256Mi/);
  await user.sees(".file-bar", /base.deployment.yaml\s*used by 2 units/);
  await user.page.keyboard.type("memory: 1Gi");
  await user.sees(".summary", "9 objects, no problems");
  await user.sees(".unit-head", "overlays/production");
  await user.sees(".built", "memory: 1Gi");
  await user.choose("Kubernetes release", "1.20");
  await user.sees(".problem", /budget.yaml.*newer than 1.20/s);
  await user.choose("Kubernetes release", "1.37");

  await user.page.locator(".details").getByRole("link", { name: "Compare" }).click();
  await user.sees(".comparison", /to.*replicas: 1\s+was 3.*only in overlays.production/s);

  await user.reload();
  await user.sees(".summary", "9 objects, no problems");
  await user.press("Revert base/deployment.yaml");
  await user.sees(".summary", "1 error");
  await user.undo();
  await user.sees(".cm-line", "memory: 1Gi");
  await user.press("Close Example shop");
  await user.sees("main", "Drop a folder here");
  await user.undo();
  await user.sees(".edits", "1 edited file");
});

scenario("a chart's values are completed from its schema, and a fix lands in the file", withRules, async ({ user }) => {
  await openExample(user);
  await user.follow(/charts.cache/);
  await user.page.locator(".values").getByRole("button", { name: "values.yaml" }).click();
  await user.sees(".cm-line", "pullPolicy");
  await user.page.keyboard.press("ControlOrMeta+End");
  await user.page.keyboard.type("res");
  await user.sees(".cm-tooltip-autocomplete", "resources");
  await user.page.keyboard.press("Escape");
  await replace(user, "6379\nres", "7000");
  await user.sees(".built", "7000");

  await showFile(user, "base/service.yaml");
  await replace(user, "selector:", "selectr:");
  await showFile(user, patch);
  await user.page.locator(".problem button.fix", { hasText: "selector" }).click();
  await user.sees(".cm-line", "selector:");
  await user.sees(".summary", /1 rejected, 1 error/);
});

scenario("Plan, Trace, Releases, References and Owners are about the built objects", withRules, async ({ user }) => {
  await openExample(user);
  await replace(user, "memory: 512Mi", "memory: 200Mi");
  await user.follow("Plan");
  await user.press("Treat this unit as applied");
  await replace(user, "replicas: 3", "replicas: 5");
  await user.sees(".plan", /1 to update.*3 unchanged.*spec.replicas.*size.yaml:9/s);
  await user.follow("Trace");
  await user.press("Open all");
  await user.sees(".steps", "/namespaces/production/deployments");
  await user.follow("Releases");
  await user.sees(".across", /First to accept\s*1.21/);
  await user.follow("Owners");
  await user.write(
    `${configMap("note")}  namespace: production\n  ownerReferences: [{apiVersion: v1, kind: Service, name: shop, uid: u}]\n`,
    user.liveEditor,
  );
  await user.sees("[data-part=node]", /Service.*shop/);
  await showFile(user, "base/service.yaml");
  await replace(user, "app: shop", "app: shpo");
  await user.follow("References, 1 warning");
  await user.sees(".relations .problem", "base/service.yaml");

  await user.follow(/charts.cache/);
  await user.follow("Releases");
  await user.sees(".across", /First to accept\s*1.20/);
  await user.press("Copy to Inspect");
  await user.sees(".at-inspect .summary", "2 objects");
});

scenario("a looping template is stopped, and the page goes on meanwhile", withRules, async ({ user }) => {
  await openExample(user);
  // The page is busy until a build ends, so this doesn't wait for it to settle.
  const add = async (name: string, text: string) => {
    await user.page.getByRole("textbox", { name: "Path of a new file" }).fill(name);
    await user.page.keyboard.press("Enter");
    await user.sees(".file-bar", name);
    await user.insert(text);
  };
  await add(".kindscope.yaml", "build-timeout: 12s\nexclude: [overlays, base]\n");
  await user.sees(".summary", "2 objects, no problems");
  await add("charts/cache/templates/loop.yaml", "{{ range until 9999 }}".repeat(3) + "{{ end }}".repeat(3));
  await user.sees(".summary", "1 unit to go");
  await add("loose.yaml", `${configMap("a")}colour: red\n`);
  await user.sees(".summary", "1 unit to go; so far 1 object, 1 rejected");
  await user.sees(".problem", "didn't finish within the limit of 12s");
  await showFile(user, "loop.yaml");
  await user.press(/^Revert/);
  await user.sees(".summary", "3 objects, 1 rejected, 1 error");
  await add("charts/cache/templates/huge.yaml", '{{ $a := repeat 2000000000 "ab" }}');
  await user.sees(".problem", /memory/);
});

scenario("a folder has the findings of validate --render, with its own flags", withRules, async ({ user }) => {
  const folder = copyOfExample({
    ".kindscope.yaml": "release: 1.20\nexclude: [drafts]\n",
    "drafts/bad.yaml": "kind: [",
    ".github/workflows/ci.yaml": "on: push\n",
    "plain/wide.yaml": Buffer.from(`\ufeff${configMap("wide")}colour: red\n`, "utf16le"),
    "plain/<img src=x>.yaml": `${configMap("Upper")}`.replaceAll("\n", "\r\n"),
    "keys/kustomization.yaml": "secretGenerator: [{name: a, files: [.hidden/key.bin], envs: [absent.env]}]\n",
    "more/kustomization.yaml": "configMapGenerator: [{name: b, files: [logo.png, big name.conf]}]\n",
    "more/logo.png": Buffer.from([0x89, 0, 0xff]),
    "more/big name.conf": "a",
  });
  const printed = run(binary, ["validate", "--render", "."], { cwd: folder, allowed: [1] });
  const places = [...printed.matchAll(/^(\S.*?:\d+:\d+): (?:error|warning|note)/gm)].map(([, place]) => place);
  assert.ok(places.length >= 5, printed);
  await user.open();
  await user.write(configMap("typed"));
  await user.pickFolder(folder);
  await user.sees(".summary", new RegExp(`^${/(\d+ objects) in/.exec(printed)?.[1]}.*on 1.20`));
  assert.deepEqual(
    (await user.page.locator(".problems .jump:not(.related) .place").allInnerTexts()).sort(),
    places.sort(),
  );
  await showFile(user, "wide.yaml");
  await user.sees(".file-bar", "isn't UTF-8");
  await user.write("lost", user.folderEditor);
  await user.sees(".cm-lintRange-error", "colour");
  assert.doesNotMatch(await user.stored(), /registry.example.com/);
  await user.follow("Inspect");
  await user.sees(".cm-line", "typed");
});

scenario(
  "the builders are fetched only when needed, and then work offline",
  { ...withRules, serviceWorkers: "allow" },
  async ({ user, host }) => {
    const fetches = () => host.log.filter(({ path, bytes }) => path.includes("builders.wasm") && bytes > 0).length;
    await user.open();
    await user.pickFolder(writeFolder({ "a.yaml": configMap("a") }));
    await user.sees(".summary", "1 object, no problems");
    await user.sees(".status", "Works offline");
    assert.equal(fetches(), 0);

    host.refused = /builders\.wasm/;
    await user.pickFolder(copyOfExample());
    await user.sees(".problems", /3 units to go.*Kustomize and Helm didn't load/);
    host.refused = undefined;
    await user.press("Try again");
    await user.sees(".summary", /^9 objects/);
    assert.equal(fetches(), 1);
    host.stop();
    await user.reload();
    await user.sees(".summary", /^9 objects/);
  },
);

scenario("edits outlast a reopening, and leave as a patch that git applies", withRules, async ({ user }) => {
  const windows = `\ufeff${configMap("windows")}data:\n  a: b`.replaceAll("\n", "\r\n");
  const folder = copyOfExample({ "my files/windows.yaml": windows, "gone.yaml": configMap("gone") });
  await user.open("#/repository");
  await user.pickFolder(folder);
  await user.sees(".summary", /^11 objects/);
  await replace(user, "memory: 512Mi", "memory: 200Mi");
  await showFile(user, "windows.yaml");
  await replace(user, "a: b", "a: café");
  await user.fill("Path of a new file", "../outside.yaml");
  await user.press("Add");
  await user.sees(".notice", "isn't a file path inside the folder");
  await user.fill("Path of a new file", "new/map.yaml");
  await user.press("Add");
  await user.insert(configMap("new"));

  rmSync(join(folder, "gone.yaml"));
  await user.pickFolder(folder);
  await user.sees(".notice", "again");
  await user.sees(".summary", "11 objects, no problems");
  const downloaded = await user.download("Download a patch");
  assert.match(readFileSync(downloaded, "utf8"), /^\+\+\+ b\/my files\/windows.yaml\t$/m);
  run("git", ["apply", downloaded], { cwd: folder });
  const text = (name: string) => readFileSync(join(folder, name), "utf8");
  assert.equal(text("my files/windows.yaml"), windows.replace("a: b", "a: café"));
  assert.equal(text("new/map.yaml"), configMap("new"));
  run(binary, ["validate", "--render", "."], { cwd: folder });

  await user.pickFolder(writeFolder({ [patch]: configMap("other") }, join(scratchFolder(), "shop")));
  await user.sees(".notice", "Undo restores your edits");
  await user.undo();
  await user.sees(".edits", "3 edited files");
});

scenario("edits are saved only into a folder that still has what was opened", withRules, async ({ user }) => {
  // The browser's own private folder stands for the one that the user would choose.
  await user.page.addInitScript("window.showDirectoryPicker = () => navigator.storage.getDirectory()");
  const file = "(await (await showDirectoryPicker()).getFileHandle('a.yaml', { create: true }))";
  const onDisk = () => user.page.evaluate<string>(`(async () => (await ${file}.getFile()).text())()`);
  const putOnDisk = (text: string) =>
    user.page.evaluate(
      `(async () => { const out = await ${file}.createWritable(); await out.write(${JSON.stringify(text)}); await out.close(); })()`,
    );
  await user.open("#/repository");
  await user.page.locator("input[webkitdirectory]").dispatchEvent("change");
  await user.sees(".notice", "The browser returned no files");
  await user.pickFolder(writeFolder({ "a.yaml": configMap("a") }));
  await user.sees(".cm-line", "name: a");
  await replace(user, "name: a", "name: b");
  await putOnDisk(configMap("changed"));
  await user.press("Save into the folder");
  await user.sees(".notice", "Nothing was saved");
  assert.equal(await onDisk(), configMap("changed"));
  await putOnDisk(configMap("a"));
  await user.press("Save into the folder");
  await user.sees(".notice", /^Saved a.yaml/);
  assert.equal(await onDisk(), configMap("b"));
  assert.equal(await user.page.locator(".edits").count(), 0);
});

const fluxKustomization = (name: string, path: string, more = ""): string =>
  `---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: ${name}, namespace: flux-system}\n` +
  `spec:\n  sourceRef: {kind: GitRepository, name: flux-system}\n  targetNamespace: shop\n  path: ${path}\n${more}`;

scenario(
  "Flux is followed, its units are drawn, and a variable is marked where it is set",
  withRules,
  async ({ user }) => {
    const variables = '  dependsOn: [{name: shop}]\n  postBuild:\n    substitute: {PORT: "70000"}\n';
    await user.open("#/repository");
    await user.pickFolder(
      copyOfExample({
        ".kindscope.yaml": 'ignore-missing-schemas: ["*.fluxcd.io"]\nexclude: [production]\n',
        "cluster/sync.yaml":
          fluxKustomization("shop", "overlays/staging") +
          fluxKustomization("apps", "apps", variables) +
          fluxKustomization("far", "elsewhere").replace("name: flux-system", "name: other"),
        "apps/cache.yaml":
          "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: cache}\nspec:\n" +
          "  chart: {spec: {chart: charts/cache, sourceRef: {kind: GitRepository, name: flux-system}}}\n" +
          "  values:\n    service:\n      port: ${PORT}\n",
      }),
    );
    await user.sees(".summary", /3 of 4 units checked/);
    await showFile(user, "cluster/sync.yaml");
    await user.sees(".cm-lintRange-error", "70000");
    await replace(user, "70000", "7000");

    await user.follow(/flux-system.apps/);
    await user.page.locator(".details").getByRole("link", { name: "Units" }).click();
    await user.sees('[data-picture="Units"] [data-state="current"]', "apps");
    await user.sees('[data-picture="Units"] [data-state="absent"]', /far.*Not checked/s);
    await user.page.locator('[data-picture="Units"] a', { hasText: "HelmRelease" }).click();
    await user.sees(".unit-head", /shop.cache\s*HelmRelease/);
    await user.page.locator(".details").getByRole("link", { name: "Built" }).click();
    await user.sees(".built", "7000");
  },
);
