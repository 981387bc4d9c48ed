import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { kiteCRD } from "./rig/manifests";
import { binary, builtSite, run, scratchFolder } from "./rig/project";
import { scenario } from "./rig/scenario";

scenario("plain pages work from a file, without JavaScript", { javaScriptEnabled: false }, async ({ user }) => {
  const { page } = user;
  await page.goto(pathToFileURL(join(builtSite, "index.html")).href);
  await page.getByRole("link", { name: "Every kind, as plain pages" }).click();
  await page.getByRole("link", { name: "Deployment", exact: true }).first().click();
  await user.sees("h1", "Deployment");
  assert.equal(await page.locator(".kind-page").evaluate((element) => getComputedStyle(element).display), "grid");
  await page.locator(".example pre a", { hasText: "image:" }).click();
  assert.ok(page.url().endsWith("kinds/apps/v1/Deployment.html#spec.template.spec.containers.image"));
  await user.sees(":target", /^image.*Container image name/s);
  await page.locator(".outline").getByRole("link", { name: "StatefulSet" }).click();
  await user.sees("h1", "StatefulSet");
});

scenario("a site's plain pages cover its sources, lead into the app, and are light", {}, async ({ user, host }) => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "kite.json"), kiteCRD);
  run(binary, ["site", "public", "--from", "kite.json", "--base-url", "https://example.com/k"], { cwd: folder });
  const site = (host.folder = join(folder, "public"));
  const page = "kinds/toys.example.com/v1/Kite.html";
  assert.ok(readFileSync(join(site, "sitemap.xml"), "utf8").includes(`<loc>https://example.com/k/${page}</loc>`));

  await user.page.goto(`${host.url}${page}#spec.colour`);
  await user.sees(":target", /colour.*red.*blue/s);
  const weight = (path: string) => gzipSync(readFileSync(join(site, path))).length;
  const beside = host.log.flatMap(({ path }) => /(v-\w+\/.*|icon\.svg)$/.exec(path)?.[0] ?? []);
  const heaviest = Math.max(
    ...readdirSync(join(site, "kinds"), { recursive: true, encoding: "utf8" })
      .filter((name) => name.endsWith(".html"))
      .map((name) => weight(`kinds/${name}`)),
  );
  const total = [...new Set(beside)].reduce((sum, path) => sum + weight(path), heaviest);
  assert.ok(total > heaviest && total <= 150_000, `${total} bytes`);

  await user.follow("Open in the app");
  await user.sees(".entry", /^colour/);
});
