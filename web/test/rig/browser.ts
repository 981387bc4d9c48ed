// The browser that the tests drive: Chromium, or the stock Firefox over WebDriver BiDi.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox, type Browser } from "playwright-core";
import { scratchFolder } from "./project";

const chosen = process.env.KINDSCOPE_BROWSER || "chromium";
if (chosen !== "chromium" && chosen !== "firefox")
  throw new Error(`KINDSCOPE_BROWSER is chromium or firefox, not ${chosen}`);
export const isFirefox = chosen === "firefox";

const { title, variable, names } = isFirefox
  ? { title: "Firefox", variable: "FIREFOX", names: ["firefox-esr", "firefox"] }
  : {
      title: "Chromium",
      variable: "CHROME",
      names: ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"],
    };
const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));

export const executablePath = process.env[variable] || onPath.find((path) => existsSync(path));
export const noBrowser = `no ${title} was found on PATH; install one, or set ${variable}`;

/** Firefox has no one switch for its background networking. Without names or a proxy, it reaches only the tests' own address. */
const firefoxUserPrefs = {
  "network.dns.disabled": true,
  "network.trr.mode": 5,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "dom.push.connection.enabled": false,
};

/** Where Firefox saves files, once it is launched. */
export let downloadsPath = "";

// package.json holds Playwright at 1.64: later versions send a command that Firefox ESR 153 doesn't know.
export function launch(): Promise<Browser> {
  if (!executablePath) throw new Error(noBrowser);
  if (!isFirefox) return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  downloadsPath = scratchFolder();
  return firefox.launch({ channel: "moz-firefox", executablePath, firefoxUserPrefs, downloadsPath });
}
