import { site } from "../site";
import { readAll, write } from "./storage";

export const settings = {
  /** Empty for the engine's default. */
  release: site.release,
  keepSecrets: false,
};

export async function restoreSettings(): Promise<void> {
  for (const { key, value } of await readAll("settings")) {
    if (key === "release") settings.release = value;
    else settings.keepSecrets = value === "true";
  }
}

export function changeSetting<K extends keyof typeof settings>(key: K, value: (typeof settings)[K]): void {
  settings[key] = value;
  void write("settings", { key, value: String(value) });
}
