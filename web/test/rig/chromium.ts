import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, type Browser } from "playwright-core";

const names = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));

export const executablePath = process.env.CHROME || onPath.find((path) => existsSync(path));
export const noBrowser = "no Chromium was found on PATH; install one, or set CHROME";

export function launch(): Promise<Browser> {
  if (!executablePath) throw new Error(noBrowser);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
