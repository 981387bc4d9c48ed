// Says what a share link carries. The list is made from the link's own content, so the two can't differ.

import type { Carried } from "../protocol";
import type { Shared } from "../state/link";

function lines(text: string): string {
  const count = text.trimEnd().split("\n").length;
  return count === 1 ? "1 line" : `${count} lines`;
}

function start(text: string): string {
  const most = 60;
  const [first = ""] = text.trim().split("\n");
  return first === text.trim() && first.length <= most ? first : `${first.slice(0, most)}… (${lines(text)})`;
}

const only = (wanted: unknown, what: string, detail = ""): Carried[] => (wanted ? [{ what, detail }] : []);

export function listCarried(address: string, shared: Shared): Carried[] {
  const { release, gates, packs, applyMode, manager, forceConflicts, files, cursor, live } = shared;
  const { values = {}, sets = {} } = shared;
  const [side, subresource] = (applyMode ?? "").split("/");
  const byField: Record<keyof Shared, Carried[]> = {
    release: only(release, "The release", release),
    gates: only(gates, "The feature gates", gates),
    packs: only(packs, "The versions of projects", packs),
    files: files.map(({ name, text }) => ({ what: `A file of ${lines(text)}`, detail: name })),
    cursor: only(cursor, "The place of the cursor", `${cursor?.file}:${cursor?.line}`),
    live: only(live, `The live objects, ${lines(live ?? "")}`),
    applyMode: [...only(side, "Server-side apply"), ...only(subresource, "The subresource", subresource)],
    manager: only(manager, "The field manager", manager),
    forceConflicts: only(forceConflicts, "Force conflicts"),
    values: Object.entries(values).map(([key, text]) => ({
      what: "Set in this view",
      detail: `${key} = ${start(text)}`,
    })),
    sets: Object.values(sets).map((members) => ({ what: "Folded or unfolded", detail: members.join(", ") })),
  };
  return [{ what: "This view", detail: address }, ...Object.values(byField).flat()];
}
