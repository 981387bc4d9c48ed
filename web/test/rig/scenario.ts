import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { Browser, BrowserContext, BrowserContextOptions } from "playwright-core";
import { executablePath, isFirefox, launch, noBrowser } from "./browser";
import { Host } from "./host";
import { builtSite } from "./project";
import { Visitor } from "./visitor";

interface Stage {
  user: Visitor;
  host: Host;
  /** Opens another tab of the same profile. */
  anotherTab(): Promise<Visitor>;
  /** Opens a tab of a fresh profile. */
  stranger(): Promise<Visitor>;
}

interface Options extends BrowserContextOptions {
  /** Without this the host refuses the rules, which spares most tests seconds. */
  rules?: boolean;
  /** Why the test can't be driven in Firefox, where it is then skipped. */
  notInFirefox?: string;
}

const skip = !executablePath && !process.env.KINDSCOPE_REQUIRE_BROWSER && noBrowser;
if (skip) console.error(`\n*** SKIPPING THE BROWSER TESTS: ${skip} ***\n`);

let browser: Promise<Browser> | undefined;
after(async () => (await browser)?.close());

/** A browser test. Each also fails on an uncaught error, a refusal by the CSP, or a request outside the site's folder. */
export function scenario(name: string, options: Options, play: (stage: Stage) => Promise<void>): void {
  test(name, { skip: skip || (isFirefox && options.notInFirefox) }, async (t) => {
    const host = await new Host(builtSite).start();
    t.after(() => host.stop());
    if (!options.rules) host.refused = /rules\.wasm/;
    const faults: string[] = [];

    const newProfile = async () => {
      const profile = await (await (browser ??= launch())).newContext({ serviceWorkers: "block", ...options });
      t.after(() => profile.close());
      profile.setDefaultTimeout(Number(process.env.KINDSCOPE_TEST_TIMEOUT ?? 90_000));
      profile.on("weberror", (error) => faults.push(String(error.error().stack)));
      profile.on(
        "console",
        (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()),
      );
      profile.on("request", (request) => {
        const url = request.url();
        if (!url.startsWith(user.siteUrl) && !url.startsWith("file:")) faults.push(`requested ${url}`);
      });
      return profile;
    };
    const visit = async (profile: BrowserContext) => new Visitor(await profile.newPage(), host.url);

    const profile = await newProfile();
    const user = await visit(profile);
    await play({ user, host, anotherTab: () => visit(profile), stranger: async () => visit(await newProfile()) });
    assert.deepEqual(faults, []);
  });
}
