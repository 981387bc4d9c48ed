// What the views' controls can do. app/internal/host names the same actions for Go.

import { applyFix } from "../editor/assist";
import { benchEditors } from "../editor/bench";
import { fixFile, goTo } from "../editor/editors";
import { fixInFolder, goToInFolder } from "../editor/folder";
import { ask, loadRules } from "../engine/supervisor";
import { textOfUnit } from "../folder/asking";
import { retryBuilders } from "../folder/builds";
import { addFile, folder, revert } from "../folder/folder";
import { closeFolder, openExample } from "../folder/opening";
import { isAtFolder } from "../folder/place";
import { downloadPatch, saveIntoFolder } from "../folder/takeout";
import {
  benchParts,
  liveFile,
  type Action,
  type Bench,
  type BenchTrial,
  type Fix,
  type Place,
  type Settings,
} from "../protocol";
import { benchPath, fillBench, isAtBench, replaceBenchParts } from "../state/bench";
import { catalogChanged } from "../state/catalog";
import { changed } from "../state/changes";
import { forgetEverything } from "../state/forget";
import { keepSecrets } from "../state/keeping";
import { keepPack } from "../state/keptpacks";
import { dismiss, tell, undo } from "../state/notices";
import { changeSettings, settings } from "../state/settings";
import { addExample, chooseCluster, removeSources, setAside, sourceWithKey } from "../state/sources";
import {
  activate,
  closeFiles,
  fileNamed,
  openFiles,
  openOtherFiles,
  replaceLive,
  switchLive,
  touch,
  workspace,
  type EditorFile,
} from "../state/workspace";
import { addressWith, currentAddress, navigate, replaceParam } from "../state/address";
import { loadText, take, type Destination, type Picked } from "./intake";
import { toggle, values } from "../state/scratch";
import { makeLink } from "./sharing";

function showEditor(): void {
  if (!document.querySelector("kindscope-editor")) navigate("#/inspect");
}

function close(files: EditorFile[]): void {
  const reopen = closeFiles(files);
  if (files.every(({ doc }) => doc.length === 0)) return;
  tell(files.length === 1 ? `Closed \`${files[0]?.name}\`.` : `Closed ${files.length} files.`, reopen);
}

function setLive(text: string): void {
  const replaces = workspace.live.doc.length > 0 && workspace.live.doc.toString() !== text;
  const restore = replaceLive(text);
  if (replaces) tell(text ? "Replaced the live objects." : "Removed the live objects.", restore);
}

function openDialog(id: string): void {
  const dialog = document.getElementById(id);
  if (!(dialog instanceof HTMLDialogElement) || dialog.open) return;
  dialog.showModal();
  dialog.querySelector("input")?.select();
}

function changeSetting<K extends keyof Settings>(key: K, value: Settings[K]): void {
  changeSettings({ [key]: value });
  if (key === "release" || key === "gates" || key === "packs") catalogChanged();
  else touch();
}

/** A control's value, when it has one, comes after the arguments that the view gave. */
export const actions = {
  /** An empty value is left out of the address, unless leaving it out means something else. */
  typeParam: (name: string, keepEmpty: boolean, value: string) => replaceParam(name, value || (keepEmpty ? "" : null)),
  chooseParam: (name: string, value: string | boolean) => navigate(addressWith(name, value ? String(value) : null)),
  setValue: (key: string, value: string) => values.set(key, value),
  toggle,
  openDialog,
  closeDialog: () => document.querySelector<HTMLDialogElement>("dialog[open]")?.close(),
  focus: (id: string) => document.getElementById(id)?.focus(),
  dismiss,
  undo(id: number) {
    document.querySelector<HTMLDialogElement>("#undo")?.close();
    undo(id);
  },
  async copy(text: string) {
    if (!isSecureContext)
      throw new Error("Browsers allow copying only over HTTPS. Select the text and copy it by hand.");
    await navigator.clipboard.writeText(text);
    tell("Copied.");
  },

  openFile(name: string, text: string, address: string) {
    const [opened] = openFiles([{ name, text }]);
    if (opened && !text) goTo({ file: opened.name, line: 1, column: 1 }, false);
    if (address && address !== (location.hash || "#/inspect")) navigate(address);
  },
  showFile: (name: string) => activate(fileNamed(name) ?? workspace.active),
  closeFile: () => close([workspace.active]),
  closeAllFiles: () => close(workspace.files),
  openOtherFiles,
  setLive,
  showOtherLive(index: string) {
    const chosen = index ? workspace.otherLive[Number(index)] : undefined;
    if (chosen) switchLive(chosen);
  },
  takeAsApplied: () => setLive(workspace.active.doc.toString()),
  async goTo(place: Place, selectLine: boolean) {
    if (isAtBench()) return benchEditors.get(place.file)?.goTo(place, selectLine);
    if (isAtFolder() && place.file !== liveFile) return goToInFolder(place, selectLine);
    showEditor();
    if (place.file === liveFile) values.set("live", "open");
    goTo(place, selectLine);
  },
  async fix(file: string, fix: Fix, version: number) {
    if (version !== workspace.version) return;
    const pane = isAtBench() && benchEditors.get(file);
    if (pane) applyFix(pane.view, fix);
    else if (isAtFolder() && file !== liveFile) await fixInFolder(file, fix);
    else fixFile(file, fix);
  },

  openExample,
  closeFolder() {
    tell(`Closed \`${folder.name}\`${folder.edited.size > 0 ? ", with your edits" : ""}.`, closeFolder());
    navigate("#/repository");
  },
  /** The key is that of the box in which the path was typed. */
  async addFile(key: string, path: string) {
    const file = addFile(path);
    values.set(key, "");
    await goToInFolder({ file, line: 1, column: 1 }, false);
  },
  revertFile: (name: string) => tell(`Reverted your edits to \`${name}\`.`, revert(name)),
  downloadPatch,
  saveIntoFolder,
  retryBuilders,
  /** Copies what a unit sends into a file of the editor. */
  async inspectUnit(unit: string, name: string) {
    openFiles([{ name, text: await textOfUnit(unit) }]);
    navigate("#/inspect");
  },
  takeUnitAsApplied: async (unit: string) => setLive(await textOfUnit(unit)),

  setBenchPane: (name: string, text: string) =>
    replaceBenchParts({ [name]: text }, `${text ? "Replaced" : "Cleared"} the ${name}.`),
  fillBench(bench: Bench, trial: BenchTrial) {
    fillBench({ ...bench, ...trial });
    navigate(`#${benchPath}`);
  },
  tryInBench({ at, expression }: BenchTrial) {
    replaceBenchParts({ [benchParts.at]: at, [benchParts.expression]: expression.trim() }, "Replaced the expression.");
    navigate(addressWith("tab", "try"));
    benchEditors.get(benchParts.expression)?.focus();
  },
  async openInBench(cursor: Place) {
    fillBench(JSON.parse(await ask("BenchOf", JSON.stringify({ cursor }), true)) as Bench);
    navigate(`#${benchPath}`);
  },

  takeFiles: (destination: Destination, files: Picked[]) => take(files, destination),
  loadText,
  loadPasted: (destination: Destination, text: string) => loadText("Pasted text", text, destination),
  async moveToSources(name: string) {
    const file = fileNamed(name);
    if (file && (await loadText(name, file.doc.toString(), "sources"))) close([file]);
  },
  async loadExample(address: string) {
    await addExample();
    if (address) navigate(address);
  },
  removeSource(key: string) {
    const source = sourceWithKey(key);
    tell(`Removed \`${source.name}\`.`, removeSources([source]));
  },
  useSource(key: string, inUse: boolean) {
    setAside(sourceWithKey(key), !inUse);
    if (currentAddress().params.has("preview")) replaceParam("preview", null);
  },
  chooseCluster: (key: string, cluster: string) => chooseCluster(sourceWithKey(key), cluster),
  chooseRelease: (release: string) => changeSetting("release", release),
  /** A pack takes the place of what was chosen of its project and of some rivals. An empty one chooses the newest. */
  choosePack(rivals: string[] | null, pack: string) {
    const projectOf = (ref: string) => ref.replace(/@.*/, "");
    const replaced = [...(rivals ?? []), projectOf(pack)];
    const others = settings.packs.split(",").filter((ref) => !replaced.includes(projectOf(ref)));
    changeSetting("packs", [pack, ...others].filter(Boolean).join(","));
  },
  async keepPack(project: string, keep: boolean) {
    await keepPack(project, keep);
    changed();
  },
  changeSetting,
  loadRules,

  keepSecrets,
  forgetEverything,
  share(release: string, withSecrets: boolean) {
    openDialog("share");
    return makeLink(release, withSecrets);
  },
} satisfies Record<Action, unknown>;
