import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { binary, run, scratchFolder, writeFolder } from "./rig/project";
import { scenario } from "./rig/scenario";

const sealed = "apiVersion: bitnami.com/v1alpha1\nkind: SealedSecret\nmetadata: {name: a}\nspec: {waxColour: 7}\n";
const cat = "apiVersion: pets.example.com/v1\nkind: Cat\nmetadata: {name: a}\nspec: {whiskers: long}\n";

scenario("without its pack, a known kind is not checked, and says how to", {}, async ({ user }) => {
  await user.open();
  await user.write(sealed);
  await user.sees(".summary", "1 unchecked");
  await user.sees(".mapping", /sealedsecrets.*Namespaced/s);
  await user.sees(".code", "kindscope packs add sealed-secrets");
  assert.equal(await user.page.locator(".problem.error").count(), 0);
});

function catWith(field: string): string {
  const spec = { type: "object", properties: { [field]: { type: "string", description: "Takes **any** text." } } };
  const schema = { openAPIV3Schema: { type: "object", properties: { spec } } };
  return JSON.stringify({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "cats.pets.example.com" },
    spec: {
      group: "pets.example.com",
      scope: "Namespaced",
      names: { kind: "Cat", plural: "cats" },
      versions: [{ name: "v1", served: true, storage: true, schema }],
    },
  });
}

/** A site with the project `pets`, whose Cat has `whiskers` in v1.0.0 and `napTimeout` in v2.0.0. */
function siteWithPets(...flags: string[]): string {
  const home = scratchFolder();
  const options = { cwd: join(home, "pets"), env: { HOME: home, XDG_CACHE_HOME: home } };
  const git = (...args: string[]) => run("git", ["-c", "user.name=t", "-c", "user.email=t@t", ...args], options);
  mkdirSync(options.cwd);
  git("init");
  writeFileSync(join(options.cwd, "LICENSE"), "Free for cats.");
  for (const [tag, field] of Object.entries({ "v1.0.0": "whiskers", "v2.0.0": "napTimeout" })) {
    writeFileSync(join(options.cwd, "cat.json"), catWith(field));
    git("add", "--all");
    git("commit", "--message", tag);
    git("tag", tag);
  }
  run(binary, ["packs", "add", ".@v1.0.0", ".@v2.0.0"], options);
  run(binary, ["site", join(home, "site"), "--pack", "pets", ...flags], options);
  return join(home, "site");
}

scenario("a pack is fetched when it is needed, at the version that is chosen", {}, async ({ user, host, stranger }) => {
  host.folder = siteWithPets();
  await user.open("#/resolve?q=cat");
  await user.sees(".winner", "cats.pets.example.com");
  assert.ok(!host.log.some(({ path }) => path.includes("/crds/")));

  await user.follow("Inspect");
  await user.write(cat);
  await user.sees(".problem.error", "it exists in pets v1.0.0");
  await user.press("Share");
  const link = await user.link();
  await user.sees("#share", "pets@v2.0.0");
  await user.page.keyboard.press("Escape");
  await user.press("v1.0.0");
  await user.reload();
  await user.sees(".verdict", /accepted.*pets v1\.0\.0/s);
  await user.open(link);
  await user.sees(".verdict", /rejected.*pets v2\.0\.0/s);

  const other = await stranger();
  await other.open("#/browse");
  await other.follow("pets");
  await other.sees(".changelog", /Cat: removes spec.whiskers.*Cat: adds spec.napTimeout/s);
  await other.choose("Version", "v1.0.0");
  await other.follow("Cat");
  assert.ok(other.page.url().endsWith("/Cat?pack=pets@v1.0.0"));
  await other.sees(".fields strong", "any");
  await other.page.goBack();
  await other.follow("Compare with v1.0.0");
  await other.sees("h2", "pets v1.0.0 → pets v2.0.0: 2 changes");

  await other.choose("Kubernetes release", "1.29");
  await other.loadExampleCluster();
  await other.sees(".notice", "You had chosen 1.29");
  await other.open("#/browse/pets.example.com/v1/Cat");
  await other.sees(".pack-line", "This cluster lacks the kind");
  await other.sees(".fields", "napTimeout");
});

scenario("search recovers from a failed download", {}, async ({ user, host }) => {
  host.folder = siteWithPets();
  host.refused = /rules\.wasm|search\.gz/;
  await user.open();
  await user.press("Search");
  await user.fill("Search the catalog", "cat timeou");
  await user.sees("#search .callout", "The projects weren't searched");
  host.refused = /rules\.wasm/;
  await user.fill("Search the catalog", "cat timeout");
  await user.page.keyboard.press("Enter");
  await user.sees(".entry.selected", /napTimeout.*since v2\.0\.0/s);
});

scenario("a site of one project works offline", { rules: true, serviceWorkers: "allow" }, async ({ user, host }) => {
  host.folder = siteWithPets("--only-packs");
  const read = (path: string) => readFileSync(join(host.folder, path), "utf8");
  assert.match(read("projects/pets/licence.txt"), /Free for cats/);
  assert.match(read("projects/pets/index.html"), /href="..\/..\/kinds\/pets.example.com\/v1\/Cat.html"/);
  assert.match(read("projects/pets/v1.0.0.html"), /Cat\?pack=pets@v1.0.0/);
  assert.match(read("kinds/pets.example.com/v1/Cat.html"), /pets v2.0.0.*napTimeout/s);
  assert.doesNotMatch(read("kinds/index.html"), /Deployment/);

  await user.open();
  await user.sees("h1", "pets");
  await user.rulesLoaded();
  await user.sees(".status", "Works offline, without the project");
  await user.page.getByLabel("Keep it for offline use").check();
  await user.sees(".status", "Works offline, with pets");
  host.stop();
  await user.open("#/browse/pets.example.com/v1/Cat?pack=pets@v1.0.0");
  await user.reload();
  await user.sees(".fields", "whiskers");
  await user.sees(".status", "Works offline, with pets");
});

scenario("a folder is checked with the site's packs, at the version that it names", { rules: true }, async (stage) => {
  const { user, host } = stage;
  host.folder = siteWithPets();
  await user.open("#/repository?file=.kindscope.yaml");
  await user.pickFolder(writeFolder({ "cat.yaml": cat, ".kindscope.yaml": "" }));
  await user.sees(".problem", /cat.yaml.*whiskers/s);
  await user.write("pack: [pets@v1.0.0]", user.folderEditor);
  await user.sees(".summary", "1 object, no problems");
});
