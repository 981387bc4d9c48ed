// Retakes the pictures in docs/ from the built site. `make screenshots` runs it.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import UPNG from "upng-js";
import { launch } from "./rig/browser";
import { Host } from "./rig/host";
import { deployment } from "./rig/manifests";
import { builtSite, root } from "./rig/project";
import { Visitor } from "./rig/visitor";

/** The steps from the first screen to each picture. */
const scenes: Record<string, (user: Visitor) => Promise<void>> = {
  async screenshot(user) {
    await user.press(/^Everyday mistakes/);
    await user.sees(".problem.error", "replicas");
  },
  async resolve(user) {
    await user.loadExampleCluster();
    await user.open("#/resolve?q=cert");
    await user.sees("main svg", "net.example.org");
  },
  async kind(user) {
    await user.open("#/browse/apps/v1/Deployment?field=spec.selector");
  },
  async repository(user) {
    await user.follow("Repository");
    await user.press("Open the example");
    await user.sees(".built .error", "memory: 512Mi");
  },
  async plan(user) {
    await user.open("#/inspect?tab=plan");
    await user.write(deployment);
    await user.press("Treat this file as applied");
    await user.choose("Apply mode", "server");
    await user.write(deployment.replace("1.27", "1.28").replace(/ *replicas:.*\n/, ""));
    await user.sees(".field-changes", "nginx:1.28");
  },
  async workbench(user) {
    await user.follow("Workbench");
    await user.press(/^A CRD with rules/);
    await user.sees("main", "ratcheted");
  },
  async lesson(user) {
    await user.open("#/learn/who-wins-a-name");
    await user.sees("main svg", "net.example.org");
  },
};

/** A palette of 256 colours makes a picture less than half as large. */
function withPalette(png: Buffer): Uint8Array {
  const image = UPNG.decode(new Uint8Array(png).buffer);
  return new Uint8Array(UPNG.encode(UPNG.toRGBA8(image), image.width, image.height, 256));
}

const host = await new Host(builtSite).start();
const browser = await launch();
try {
  for (const [name, play] of Object.entries(scenes)) {
    const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, reducedMotion: "reduce" });
    context.setDefaultTimeout(120_000);
    const user = new Visitor(await context.newPage(), host.url);
    await user.open();
    await user.rulesLoaded();
    await user.sees("body", "Works offline");
    await play(user);
    await user.page.mouse.move(0, 0);
    await user.settled();
    writeFileSync(join(root, "docs", `${name}.png`), withPalette(await user.page.screenshot()));
    await context.close();
    console.log(`Wrote docs/${name}.png`);
  }
} finally {
  await browser.close();
  host.stop();
}
