import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { binary, root, run, scratchFolder } from "./rig/project";
import { scenario } from "./rig/scenario";

const sealed = "apiVersion: bitnami.com/v1alpha1\nkind: SealedSecret\nmetadata: {name: a}\nspec: {waxColour: 7}\n";

scenario("without its pack, a known kind is not checked, and says how to", {}, async ({ user }) => {
  await user.open();
  await user.write(sealed);
  await user.sees(".summary", "1 unchecked");
  await user.sees(".mapping", /sealedsecrets.*Namespaced/s);
  await user.sees(".code", "kindscope packs add sealed-secrets");
  assert.equal(await user.page.locator(".problem.error").count(), 0);
});

/** A cache in which a CRD of ours stands for the pack's. */
function siteWithPack(site: string): void {
  const lock = JSON.parse(readFileSync(join(root, "samples/packs/lock.json"), "utf8")) as {
    name: string;
    commit: string;
    crds: { digest: string }[];
  }[];
  const pack = lock.find(({ name }) => name === "sealed-secrets") ?? assert.fail("there is no such pack");
  const home = scratchFolder();
  const caches = process.platform === "darwin" ? join(home, "Library/Caches") : home;
  const folder = join(caches, `kindscope/packs/sealed-secrets-${pack.commit.slice(0, 12)}`);
  const openAPIV3Schema = {
    type: "object",
    properties: { spec: { type: "object", properties: { waxColour: { type: "string" } } } },
  };
  const crd = {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "sealedsecrets.bitnami.com" },
    spec: {
      group: "bitnami.com",
      scope: "Namespaced",
      names: { kind: "SealedSecret", plural: "sealedsecrets" },
      versions: [{ name: "v1alpha1", served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "sealedsecrets.bitnami.com.json.gz"), gzipSync(JSON.stringify(crd)));
  // The command verifies a CRD against its built-in list, so a copy of it gets the digest of this one.
  const program = readFileSync(binary);
  const digest = createHash("sha256").update(JSON.stringify(crd)).digest("hex").slice(0, 16);
  program.write(digest, program.indexOf(pack.crds[0]?.digest ?? assert.fail("the pack has no CRD")));
  writeFileSync(join(home, "command"), program, { mode: 0o755 });
  if (process.platform === "darwin") run("codesign", ["--force", "--sign", "-", join(home, "command")]);
  run(join(home, "command"), ["site", site, "--packs"], { env: { HOME: home, XDG_CACHE_HOME: home } });
}

scenario("a site with packs loads one when a kind needs it", {}, async ({ user, host }) => {
  host.folder = join(scratchFolder(), "site");
  siteWithPack(host.folder);
  const fetched = () => host.log.some(({ path }) => path.includes("sealedsecrets.bitnami.com"));
  await user.open("#/resolve?q=sealedsecret");
  await user.sees(".winner", "sealedsecrets.bitnami.com");
  assert.ok(!fetched());

  await user.follow("Inspect");
  await user.write(sealed);
  await user.sees(".problem.error", "waxColour");
  await user.sees(".verdict", /sealed-secrets v\d/);
  assert.ok(fetched());
  await user.press("Search");
  await user.fill("Search the catalog", "waxcolour");
  await user.sees(".hits", "SealedSecret.spec.waxColour");
  assert.match(readFileSync(join(host.folder, "kinds/bitnami.com/v1alpha1/SealedSecret.html"), "utf8"), /waxColour/);
});
