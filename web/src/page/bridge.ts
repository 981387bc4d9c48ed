// All that the views, which are Go, see of the page. app/internal/host is the other end.

import { markBenchProblems, showBench } from "../editor/bench";
import { markProblems, showFiles } from "../editor/editors";
import { folderEditor, showDrawnFile } from "../editor/folder";
import { loading } from "../engine/progress";
import { withheld } from "../engine/quarantine";
import { ask, loadRules, rules } from "../engine/supervisor";
import { askAboutFolder, isAboutFolder } from "../folder/asking";
import { builders } from "../folder/builds";
import { folder } from "../folder/folder";
import { opening } from "../folder/opening";
import { addressedFile } from "../folder/place";
import { canSave } from "../folder/takeout";
import { layOut, windowWidth } from "../pictures/load";
import type { Bench, Questions, State } from "../protocol";
import { download, site } from "../site";
import { catalog } from "../state/catalog";
import { onChange } from "../state/changes";
import { storageProblem } from "../state/database";
import { followKeptSetting, kept } from "../state/keptpacks";
import { reasonOf, shownNotices, undoHistory } from "../state/notices";
import { findSecretsWith } from "../state/secrets";
import { settings } from "../state/settings";
import { allFiles, workspace } from "../state/workspace";
import { finishDrawing } from "./controls";
import { leaveEarlyBox } from "./early";
import { offline, saveForOffline } from "./offline";
import { sets, values } from "../state/scratch";
import { share } from "./sharing";

/** The questions that a file of the site answers. */
const files: Record<string, string> = { Lessons: "lessons.json", Examples: "examples.json" };

/** Long enough for the first answer to be painted before the large downloads compete with it. */
const settleMs = 300;
let settled = false;

const timeFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

function snapshot(): string {
  leaveEarlyBox();
  showFiles();
  showBench();
  const state: State = {
    ...settings,
    hash: location.hash,
    generation: catalog.generation,
    loading,
    sources: catalog.sources.map(({ key, name, aside, purpose, builtIn, created, problem, trimmed, description }) => ({
      key,
      name,
      aside,
      purpose,
      builtIn,
      loaded: builtIn ? undefined : timeFormat.format(created),
      problem,
      trimmed,
      description,
    })),
    editor: {
      version: workspace.version,
      files: workspace.files.map(({ name }) => name),
      empty: workspace.files.every(({ doc }) => doc.length === 0),
      liveEmpty: workspace.live.doc.length === 0,
      cursor: { file: workspace.active.name, ...workspace.cursor },
      withheld: withheld.map(({ file, line, reason }) => ({ file, line, reason })),
      held: allFiles().flatMap(({ held }) => held),
      otherFiles: workspace.otherFiles.length,
      otherLive: workspace.otherLive.map(({ created, doc }) => `${timeFormat.format(created)}, ${doc.lines} lines`),
    },
    folder: {
      name: folder.name,
      opening,
      file: addressedFile(),
      readOnly: folderEditor.shown?.readOnly.trim() ?? "",
      edited: [...folder.edited].map(({ name }) => name),
      canSave: canSave(),
      builders,
    },
    notices: shownNotices().map(({ undo, ...notice }) => ({ ...notice, undoable: undo !== undefined })),
    undoHistory: undoHistory().map(({ id, text, failure }) => ({ id, text, failure, undoable: true })),
    windowWidth: windowWidth(),
    rules,
    offline,
    kept,
    showsOnlyPacks: site.onlyPacks,
    storageProblem,
    share,
    values: values.all(),
    sets: sets.all(),
  };
  return JSON.stringify(state);
}

async function answer(name: string, body: string, aboutEditor: boolean): Promise<string> {
  const file = files[name];
  if (file) return (await download(file)).text();
  if (name === "Layout") return layOut(body);
  if (aboutEditor && isAboutFolder(name, body)) return askAboutFolder(name, body);
  const { version } = workspace;
  let json = await ask(name, body, aboutEditor);
  // Other questions get their turn between the steps of a trial.
  const isUnfinished = () => (JSON.parse(json) as Questions["TryVersions"][1]).Unfinished;
  while (name === "TryVersions" && isUnfinished() && version === workspace.version) json = await ask(name, body, true);
  if (name === "Review" && version === workspace.version) {
    markProblems((JSON.parse(json) as Questions["Review"][1]).Problems ?? []);
  }
  if (name === "ReviewBench") {
    markBenchProblems((JSON.parse(json) as Questions["ReviewBench"][1]).Problems ?? [], JSON.parse(body) as Bench);
  }
  return json;
}

export const bridge = {
  snapshot,
  onChange,
  findSecretsWith,
  ask(name: string, body: string, aboutEditor: boolean, reply: (answer: string, error: string) => void): void {
    answer(name, body, aboutEditor).then(
      (json) => reply(json, ""),
      (error: unknown) => reply("", reasonOf(error)),
    );
  },
  /** Called after each drawing. `waiting` is set while it lacks an answer. */
  drawn(waiting: boolean): void {
    showDrawnFile();
    finishDrawing();
    if (settled) void followKeptSetting();
    if (waiting || settled) return;
    settled = true;
    setTimeout(() => void loadRules().then(saveForOffline), settleMs);
  },
};
