import { closeFolder } from "../folder/opening";
import { scope } from "../site";
import { catalog, catalogChanged } from "./catalog";
import { tell } from "./notices";
import { clearScratch } from "./scratch";
import { resetSettings } from "./settings";
import { removeSources } from "./sources";
import { lasting } from "./storage";
import { sealed } from "./tab";
import { closeFiles, replaceLive, workspace } from "./workspace";

type Undo = (() => void) | undefined;

const otherTabs = new BroadcastChannel(`kindscope forget ${scope}`);
otherTabs.onmessage = () => offerUndo(forgetHere());

/** Empties storage and every open tab. Until it is reloaded, each tab can undo its part. */
export async function forgetEverything(): Promise<void> {
  otherTabs.postMessage("forget");
  const undos = forgetHere();
  // What is left in storage is of other tabs.
  undos.unshift(...(await Promise.all([lasting.clear(), sealed.clear()])));
  if (!offerUndo(undos)) tell("There is nothing to forget.");
}

/** Each part has an undo only if there was something in it. */
function forgetHere(): Undo[] {
  const { files, live, otherFiles, otherLive } = workspace;
  const sources = catalog.sources.filter((source) => !source.builtIn);
  Object.assign(workspace, { otherFiles: [], otherLive: [] });
  const reopen = closeFiles(files);
  const undos = [
    resetSettings(),
    files.some(({ doc }) => doc.length > 0) ? reopen : undefined,
    live.doc.length > 0 ? replaceLive("") : undefined,
    sources.length > 0 ? removeSources(sources) : undefined,
    otherFiles.length + otherLive.length > 0 ? () => Object.assign(workspace, { otherFiles, otherLive }) : undefined,
    closeFolder(),
    clearScratch(),
  ];
  catalogChanged();
  return undos;
}

function offerUndo(undos: Undo[]): boolean {
  const forgot = undos.some(Boolean);
  if (forgot)
    tell("Forgot the editors' text, the folder, the sources and the settings.", () =>
      undos.forEach((undo) => undo?.()),
    );
  return forgot;
}
