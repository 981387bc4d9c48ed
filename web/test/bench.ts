// Measures the page's figures, and prints them beside their targets.

import { existsSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { finish, host, keystrokes, median, ms, report, timed, visit } from "./rig/measure";
import { binary, builtSite, run, scratchFolder } from "./rig/project";
import type { Visitor } from "./rig/visitor";

const rounds = 5;

/** Types at the end of the first object's name, one key at a time. */
async function typingTime(user: Visitor): Promise<number> {
  await user.page.locator(".metadata").getByRole("button", { name: "name", exact: true }).click();
  await user.page.keyboard.press("End");
  await user.settled();
  const times = [];
  for (let typed = 1; typed <= keystrokes; typed++) {
    times.push(await timed(user, "keydown", ".verdict", "q".repeat(typed), () => user.page.keyboard.press("q")));
    await user.settled();
  }
  return median(times);
}

const deployments = (count: number) => run("go", ["run", "./internal/dev/bench", "-deployments", String(count)]);
const [one, thousand] = [deployments(1), deployments(1000)];
const file = join(scratchFolder(), "deployments.yaml");
writeFileSync(file, thousand);

function commandTime(): number {
  const start = performance.now();
  run(binary, ["validate", file], { env: { GOMAXPROCS: "1" } });
  return performance.now() - start;
}

const openThousand = (user: Visitor) =>
  timed(user, "change", ".summary", "1,000 objects", () => user.pick("deployments.yaml", thousand));

async function reportFirstDownload(work: string): Promise<void> {
  host.refused = /rules\.wasm/;
  host.log.length = 0;
  const downloaded = await visit(async (user) => {
    await user.write(one);
    await user.sees(".verdict", "accepted");
    return host.log.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6;
  });
  host.refused = undefined;
  report(work, `${downloaded.toFixed(2)} MB`, "at most 4.5 MB", downloaded <= 4.5);
}

await reportFirstDownload("Downloaded before the first answer");

const versioned = readdirSync(builtSite).find((name) => existsSync(join(builtSite, name, "rules.wasm.bin"))) ?? "";
const rules = statSync(join(builtSite, versioned, "rules.wasm.bin")).size / 1e6;
report("The rules' download", `${rules.toFixed(1)} MB`, "at most 15 MB", rules <= 15);

// The two take turns, so that they meet the same load on the machine. Each visit has a fresh profile.
const loads = [];
const commands = [];
for (let round = 0; round < rounds; round++) {
  commands.push(commandTime());
  loads.push(await visit((user) => user.rulesLoaded().then(() => openThousand(user))));
}
const command = median(commands);
const slower = median(loads) / command;
report(
  "1,000 Deployments in the page",
  `${ms(median(loads))}; the command on one core ${ms(command)}; ${slower.toFixed(1)} times`,
  "within 4 times",
  slower <= 4,
);

const { lone, among, checked } = await visit(async (user) => {
  await user.rulesLoaded();
  await user.pick("one.yaml", one);
  const lone = await typingTime(user);
  await user.press("Close one.yaml");
  await openThousand(user);
  return {
    lone,
    among: await typingTime(user),
    checked: await user.page.locator(".problems").getAttribute("data-checked"),
  };
});
report(
  "Editing one of those 1,000",
  `${ms(among)}; a lone one ${ms(lone)}; ${(among / lone).toFixed(1)} times; documents checked again: ${checked}`,
  "one document, within 3 times",
  among <= 3 * lone && checked === "1",
);

const survey = await visit(async (user) => {
  await user.rulesLoaded();
  await user.pick("deployments.yaml", deployments(500));
  await user.sees(".summary", "500 objects");
  return timed(user, "click", ".strip", "valid", () => user.page.getByRole("link", { name: "Releases" }).click());
});
console.log(`The Releases tab, for 500 Deployments\n  ${ms(survey)}`);

const manyCrds = process.env.MANY_CRDS;
if (manyCrds && existsSync(manyCrds)) {
  const { plain, loaded } = await visit(async (user) => {
    const reload = async () => {
      const times = [];
      for (let round = 0; round < rounds; round++) {
        await user.rulesLoaded();
        const start = performance.now();
        await user.page.reload();
        await user.sees(".verdict", "accepted");
        times.push(performance.now() - start);
      }
      return median(times);
    };
    await user.write(one);
    const plain = await reload();
    await user.follow("Sources");
    await user.page.locator("input[webkitdirectory]").setInputFiles(manyCrds);
    await user.sees(".notice", "as a source");
    await user.follow("Inspect");
    return { plain, loaded: await reload() };
  });
  report("A reload, with many CRDs as a source", `${ms(loaded)}; without ${ms(plain)}`, "1,800 ms", loaded <= 1800);
}

const dump = process.env.FULL_DUMP;
const hasDump = dump !== undefined && existsSync(dump);
const mebibytes = await visit(async (user) => {
  await user.rulesLoaded();
  if (hasDump) {
    await user.follow("Sources");
    await user.page.locator("input[type=file]").first().setInputFiles(dump);
    await user.page.locator(".sources > li").nth(1).waitFor();
    await user.follow("Inspect");
  }
  await openThousand(user);
  await typingTime(user);
  return ((await user.page.workers().at(-1)?.evaluate<number>("kindscope.memory.buffer.byteLength")) ?? NaN) / 2 ** 20;
});
if (hasDump)
  report(
    "The worker's memory, with the rules, the full dump and those 1,000",
    `${mebibytes.toFixed(0)} MiB`,
    "at most 300 MiB",
    mebibytes <= 300,
  );
else
  console.log(
    `The worker's memory, with the rules and those 1,000\n  ${mebibytes.toFixed(0)} MiB, WITHOUT a dump: set FULL_DUMP to the absolute path of one`,
  );

/** Times each key of some searches, until the drawing has that key's answer. */
async function searchTimes(user: Visitor): Promise<number[]> {
  await user.rulesLoaded();
  await user.press("Search");
  await user.fill("Search the catalog", "keda");
  await user.sees(".hits", "project keda");
  const times = [];
  for (const query of ["httproute timeout", "scaledobject cooldown", "argo application sync policy", "the name of"]) {
    await user.fill("Search the catalog", "");
    for (let typed = 1; typed <= query.length; typed++) {
      const answered = `~ #search input[data-value='${JSON.stringify(query.slice(0, typed))}']`;
      times.push(await timed(user, "keydown", answered, "", () => user.page.keyboard.type(query.charAt(typed - 1))));
      await user.settled();
    }
  }
  return times;
}

if (process.env.KINDSCOPE_PACKS_MIRROR) {
  const env = { HOME: scratchFolder(), XDG_CACHE_HOME: scratchFolder() };
  host.folder = join(scratchFolder(), "site");
  run(binary, ["packs", "add", "--all", "--all-versions"], { env });
  run(binary, ["site", host.folder, "--packs", "--pack", "eck,vault-secrets-operator"], { env });
  const files = readdirSync(host.folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const megabytes = files.reduce((sum, { parentPath, name }) => sum + statSync(join(parentPath, name)).size, 0) / 1e6;
  report("The site with every version of every pack", `${megabytes.toFixed(0)} MB`, "at most 1 GB", megabytes <= 1000);
  await reportFirstDownload("Downloaded from it before the first answer");
  const times = await visit(searchTimes);
  const slowest = Math.max(...times);
  report(
    "A key in a search of that site",
    `${ms(median(times))}; the slowest of ${times.length} ${ms(slowest)}`,
    "200 ms",
    slowest <= 200,
  );
}

await finish();
