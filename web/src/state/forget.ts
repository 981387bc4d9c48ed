import { scope } from "../site";
import { catalog, catalogChanged } from "./catalog";
import { tell } from "./notices";
import { resetSettings } from "./settings";
import { removeSources } from "./sources";
import { clearStorage } from "./storage";
import { closeFiles, replaceLive, workspace } from "./workspace";

const otherTabs = new BroadcastChannel(`kindscope forget ${scope}`);
otherTabs.onmessage = () => void forgetHere();

/** Empties storage and every open tab. Until it is reloaded, each tab can undo its part. */
export async function forgetEverything(): Promise<void> {
  otherTabs.postMessage("forget");
  await forgetHere();
}

async function forgetHere(): Promise<void> {
  const reopen = closeFiles(workspace.files);
  const reload = removeSources(catalog.sources.filter((source) => !source.builtIn));
  const refill = replaceLive("");
  const restore = resetSettings();
  await clearStorage();
  catalogChanged();
  tell("Forgot the editor's text, the sources and the settings.", () => {
    restore();
    reopen();
    refill();
    reload();
  });
}
