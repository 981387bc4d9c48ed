import assert from "node:assert/strict";
import axe from "axe-core";
import { deployment } from "./rig/manifests";
import { scenario } from "./rig/scenario";
import type { Visitor } from "./rig/visitor";

const addresses = [
  ...["", "stored", "plan", "trace", "releases", "convert", "clean", "references", "owners"].map(
    (tab) => `inspect?tab=${tab}`,
  ),
  "browse?q=a",
  "browse?as=table&q=app",
  "browse/autoscaling/v2/HorizontalPodAutoscaler?field=spec.metrics",
  "browse/apps/v1/Deployment?tab=request&user=intern",
  "browse?as=access&user=system:kube-scheduler&q=pods&why=get/core/v1/Pod",
  "browse/batch/v1/CronJob?tab=access",
  "resolve",
  "resolve?q=cert",
  "resolve?q=all",
  "resolve?q=deploymnet",
  "priority?rank=3",
  "compare?old=1.24&new=1.25",
  "scheme?q=pod&kind=core/v1/Pod",
  "scheme?tab=encode",
  "learn",
  "learn/objects-and-accessors",
  "sources",
];

/** Calls check in every view and dialog, each with something to show. */
async function tour(user: Visitor, check: (where: string) => Promise<void>): Promise<void> {
  await user.open();
  await check("the empty editor");
  await user.press(/^Everyday mistakes/);
  await user.rulesLoaded();
  await check("the mistakes");
  await user.follow("Examples");
  await user.press(/^Live objects/);
  await user.loadExampleCluster();
  for (const address of addresses) {
    await user.open(`#/${address}`);
    await check(address);
  }
  await user.press(/^Feature gates/);
  await check("the feature gates");
  await user.open("#/inspect?tab=plan");
  await user.press("Treat this file as applied");
  await check("a plan");
  await user.follow("Repository");
  await check("no folder");
  await user.press("Open the example");
  await user.sees(".summary", /^9 objects/);
  await user.fill("Path of a new file", "notes.yaml");
  await user.press("Add");
  for (const tab of ["", "compare", "releases"]) {
    await user.open(`#/repository?file=overlays/production/size.yaml&tab=${tab}`);
    await check(`the example repository's tab "${tab}"`);
  }
  await user.follow("Workbench");
  await user.press(/^A rule that costs too much/);
  await check("the workbench's rules");
  await user.follow("Expression");
  await check("the workbench's expression");
  await user.press("Share");
  await check("the share dialog");
  await user.page.keyboard.press("Escape");
  await user.press("Search");
  await user.fill("Search the catalog", "time zone");
  await check("the search dialog");
}

for (const colorScheme of ["light", "dark"] as const) {
  scenario(`axe finds nothing serious in any view, ${colorScheme}`, { rules: true, colorScheme }, async ({ user }) => {
    const found: string[] = [];
    await user.page.addInitScript(axe.source);
    await tour(user, async (where) => {
      const { violations } = await user.page.evaluate<axe.AxeResults>(
        "axe.run({ preload: false, resultTypes: ['violations'] })",
      );
      for (const { id, impact, nodes } of violations) {
        if (impact === "serious" || impact === "critical")
          found.push(`${where}: ${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`);
      }
    });
    assert.deepEqual(found, []);
  });
}

const phone = { rules: true, viewport: { width: 360, height: 740 } };

/** Names the first element that is wider than the screen, and not inside a box that scrolls. */
const sticksOut = `(function find(element) {
  if (getComputedStyle(element).overflowX !== "visible" && element.getBoundingClientRect().right <= innerWidth) return "";
  const inner = [...element.children].map(find).find(Boolean);
  return inner || (element.getBoundingClientRect().right > innerWidth ? element.outerHTML.slice(0, 120) : "");
})(document.body)`;

/** As a browser's setting for large text does. */
async function setTextSize(user: Visitor, pixels: number): Promise<void> {
  const session = await user.page.context().newCDPSession(user.page);
  await session.send("Page.enable");
  await session.send("Page.setFontSizes", { fontSizes: { standard: pixels, fixed: pixels } });
}

for (const pixels of [16, 28]) {
  scenario(`no view is wider than a phone, with text of ${pixels} pixels`, phone, async ({ user }) => {
    const wide: string[] = [];
    await setTextSize(user, pixels);
    await tour(user, async (where) => {
      if (await user.page.evaluate("document.documentElement.scrollWidth > innerWidth"))
        wide.push(`${where}: ${await user.page.evaluate<string>(sticksOut)}`);
    });
    assert.deepEqual(wide, []);
  });
}

scenario("with large text, each line number stays beside its line", { ...phone, rules: false }, async ({ user }) => {
  await user.open();
  await user.write(deployment);
  await setTextSize(user, 28);
  await user.page.keyboard.press("ControlOrMeta+Home");
  await user.settled();
  const tops = (selector: string) =>
    user.page.locator(selector).evaluateAll((all) => all.map((one) => Math.round(one.getBoundingClientRect().top)));
  const [lines, numbers] = [await tops(".cm-line"), (await tops(".cm-lineNumbers .cm-gutterElement")).slice(1)];
  assert.ok(
    lines.length > 5 && lines.every((top, i) => Math.abs(top - (numbers[i] ?? NaN)) <= 1),
    `${lines} ${numbers}`,
  );
});

scenario("the keyboard alone opens an example, leaves the editor and applies a fix", {}, async ({ user }) => {
  const tabTo = async (selector: string) => {
    for (let presses = 0; !(await user.page.locator(`${selector}:focus`).count()); presses++) {
      assert.ok(presses < 60, `Tab never reaches ${selector}`);
      await user.page.keyboard.press("Tab");
    }
  };
  await user.open();
  await tabTo(".cards > :nth-child(2)");
  await user.page.keyboard.press("Enter");
  await user.sees(".problem", "replicas");
  await tabTo(".cm-content");
  await tabTo(".problem:has-text('replicas') button.fix");
  await user.page.keyboard.press("Enter");
  await user.sees(".cm-line", "replicas: 3");
});
