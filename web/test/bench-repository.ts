// Measures the Repository view on 2,000 files and 200 overlays, beside a lone overlay.

import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { finish, keystrokes, median, ms, report, timed, visit } from "./rig/measure";
import { binary, builtSite, run, writeFolder } from "./rig/project";
import type { Visitor } from "./rig/visitor";

const range = (count: number) => [...Array(count).keys()];
const head = (version: string, kind: string, name: string) =>
  `apiVersion: ${version}\nkind: ${kind}\nmetadata:\n  name: ${name}\n`;

/** A base of 20 files has 19 objects. An overlay of 8 files patches 7 of them. */
function repository(bases: number, overlaysOfEach: number): Record<string, string> {
  const files: Record<string, string> = {};
  for (const app of range(bases)) {
    const objects: Record<string, string> = {};
    for (const i of range(7)) {
      const labels = `{app: web-${i}}`;
      objects[`web-${i}.yaml`] =
        `${head("apps/v1", "Deployment", `web-${i}`)}spec:\n  selector: {matchLabels: ${labels}}\n  template:\n` +
        `    metadata: {labels: ${labels}}\n    spec:\n      containers:\n      - name: web\n        image: app-${app}/web`;
      if (i === 6) break;
      objects[`service-${i}.yaml`] =
        `${head("v1", "Service", `web-${i}`)}spec:\n  selector: ${labels}\n  ports: [{port: 80}]\n`;
      objects[`map-${i}.yaml`] = `${head("v1", "ConfigMap", `web-${i}`)}data: {app: app-${app}}\n`;
    }
    objects["kustomization.yaml"] = `resources: [${Object.keys(objects).join(", ")}]\n`;
    for (const [name, text] of Object.entries(objects)) files[`app-${app}/base/${name}`] = text;
    for (const overlay of range(overlaysOfEach)) {
      const folder = `app-${app}/overlays/env-${overlay}`;
      const patches = range(7).map((i) => `{path: patch-${i}.yaml}`);
      files[`${folder}/kustomization.yaml`] =
        `namespace: env-${overlay}\nresources: [../../base]\npatches: [${patches.join(", ")}]\n`;
      for (const i of range(7))
        files[`${folder}/patch-${i}.yaml`] =
          `${head("apps/v1", "Deployment", `web-${i}`)}spec:\n  template:\n    spec:\n      containers:\n      - name: web\n` +
          `        env:\n        - name: STAGE\n          value: env-${overlay}-`;
    }
  }
  return files;
}

async function editAtEnd(user: Visitor, file: string): Promise<void> {
  await user.page.evaluate(`location.hash = "#/repository?file=${file}"`);
  await user.sees(".file-bar", file);
  await user.folderEditor.focus();
  await user.page.keyboard.press("ControlOrMeta+End");
}

/** Times each key until the built object has it, and all is checked. */
async function verdictTime(user: Visitor, file: string): Promise<number> {
  await editAtEnd(user, file);
  await user.settled();
  const times = [];
  for (let typed = 1; typed <= keystrokes; typed++) {
    times.push(await timed(user, "keydown", ".built", "q".repeat(typed), () => user.page.keyboard.press("q")));
    await user.settled();
  }
  return median(times);
}

/** Types ten keys a second without waiting, and gives the time from each to the frame that shows it. */
async function keyDelays(user: Visitor, file: string): Promise<number[]> {
  await editAtEnd(user, file);
  await user.page.evaluate(`void (window.delays = [], window.onkeydown = ({ timeStamp }) =>
    requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - timeStamp))))`);
  await user.page.keyboard.type("z".repeat(50), { delay: 100 });
  return user.page.evaluate<number[]>("delays");
}

const patch = "app-0/overlays/env-0/patch-0.yaml";
const many = repository(20, 10);
const folders = { lone: writeFolder(repository(1, 1)), many: writeFolder(many) };

const commandStart = performance.now();
run(binary, ["validate", "--render", folders.many], { env: { GOMAXPROCS: "1" } });
const command = performance.now() - commandStart;

await visit(async (user) => {
  await user.rulesLoaded();
  await user.pickFolder(folders.lone);
  await user.sees(".summary", "19 objects, no problems");
  // The first round only warms the workers up.
  await verdictTime(user, "app-0/overlays/env-0/patch-1.yaml");
  const lone = await verdictTime(user, patch);
  await user.press("Close app");

  const opening = await timed(user, "change", ".summary", "3,800 objects, no problems", () =>
    user.pickFolder(folders.many),
  );
  console.log(
    `Opening ${Object.keys(many).length} files with 200 overlays\n  ${ms(opening)}; the command on one core ${ms(command)}; ${(opening / command).toFixed(1)} times`,
  );
  const among = await verdictTime(user, patch);
  const builds = await user.page.locator(".repository").getAttribute("data-builds");
  report(
    "The verdict on a patch that is edited there",
    `${ms(among)}; in a lone overlay ${ms(lone)}; ${(among / lone).toFixed(1)} times; units built again: ${builds}`,
    "one unit, within 3 times",
    among <= 3 * lone && builds === "1",
  );

  const ofBase = await keyDelays(user, "app-0/base/web-0.yaml");
  await user.press("Close app");
  await user.pickFolder(folders.many);
  await user.sees(".summary", "to go");
  const delays = [...ofBase, ...(await keyDelays(user, patch))];
  report(
    "A key there, in a base of 10 overlays and while all 200 are being built",
    `shown after ${ms(median(delays))}; the slowest of ${delays.length} ${ms(Math.max(...delays))}`,
    "200 ms",
    Math.max(...delays) <= 200,
  );
});

const versioned = readdirSync(builtSite).find((name) => name.startsWith("v-")) ?? "";
console.log(
  `The download of Kustomize and Helm\n  ${(statSync(join(builtSite, versioned, "builders.wasm.bin")).size / 1e6).toFixed(1)} MB`,
);
await finish();
