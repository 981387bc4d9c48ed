// Asks the questions about the folder, which must not wait long for its builds.

import { markFolderProblems } from "../editor/folder";
import { ask } from "../engine/supervisor";
import type { Questions } from "../protocol";
import { touch } from "../state/workspace";
import { askAgainAfterBuilds, build, builders } from "./builds";
import { folder } from "./folder";

/** An edit's build is waited for this long, so that its verdict replaces the last without a flicker. */
const patienceMs = 300;

export function isAboutFolder(name: string, body: string): boolean {
  return (
    ["ReviewFolder", "ShowUnit", "CompareUnits", "DrawUnits"].includes(name) || "unit" in (JSON.parse(body) as object)
  );
}

/** An answer that lacks some builds or checks has the views ask again. */
export async function askAboutFolder(name: string, body: string): Promise<string> {
  const { version } = folder;
  await Promise.race([build(), new Promise((resolve) => setTimeout(resolve, patienceMs))]);
  askAgainAfterBuilds();
  const json = await ask(name, body, true);
  if (name === "ReviewFolder") {
    const { Problems, CanGoOn } = JSON.parse(json) as Questions["ReviewFolder"][1];
    if (version === folder.version) markFolderProblems(Problems ?? []);
    if (CanGoOn) touch();
  }
  const buildsMore =
    name === "Survey" && (JSON.parse(json) as { isBuilding?: boolean }).isBuilding && builders.state !== "failed";
  if (buildsMore) {
    void build();
    askAgainAfterBuilds();
  }
  return json;
}

/** All that a unit sends, as YAML. */
export async function textOfUnit(Unit: string): Promise<string> {
  await build();
  const question: Questions["ShowUnit"][0] = { Unit, WithText: true };
  return (JSON.parse(await ask("ShowUnit", JSON.stringify(question), true)) as Questions["ShowUnit"][1]).Text;
}
