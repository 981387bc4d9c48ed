// What the page's benchmarks share: a browser, a host, and a way to time a drawing.

import { executablePath, launch, noBrowser } from "./browser";
import { Host } from "./host";
import { builtSite } from "./project";
import { Visitor } from "./visitor";

export const keystrokes = 21;

if (!executablePath) {
  console.error(`*** SKIPPING THE PAGE'S BENCHMARKS: ${noBrowser} ***`);
  process.exit(process.env.KINDSCOPE_REQUIRE_BROWSER ? 1 : 0);
}

export const median = (values: number[]) => [...values].sort((a, b) => a - b)[values.length >> 1] ?? NaN;
export const ms = (value: number) => `${value.toFixed(0)} ms`;

export function report(work: string, figure: string, target: string, met: boolean): void {
  console.log(`${work}\n  ${figure}\n  target: ${target}: ${met ? "met" : "MISSED"}`);
}

/** Times from the next event of a type until a drawing that has every answer and shows the text. */
export async function timed(
  user: Visitor,
  event: string,
  selector: string,
  text: string,
  act: () => Promise<void>,
): Promise<number> {
  await user.page.evaluate(`void (window.elapsed = new Promise((resolve) => {
    let start;
    addEventListener("${event}", () => (start = performance.now()), { capture: true, once: true });
    const observer = new MutationObserver(() => {
      if (document.querySelector(${JSON.stringify(`main[aria-busy=false] ${selector}`)})?.textContent.includes(${JSON.stringify(text)})) {
        resolve(performance.now() - start);
        observer.disconnect();
      }
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });
  }))`);
  await act();
  return user.page.evaluate<number>("elapsed");
}

export const host = await new Host(builtSite).start();
const browser = await launch();

export async function visit<T>(play: (user: Visitor) => Promise<T>): Promise<T> {
  const profile = await browser.newContext({ serviceWorkers: "block" });
  profile.setDefaultTimeout(180_000);
  const user = new Visitor(await profile.newPage(), host.url);
  await user.open();
  return play(user).finally(() => profile.close());
}

export async function finish(): Promise<void> {
  await browser.close();
  host.stop();
}
