import { scope, site } from "../site";
import { catalog, catalogChanged } from "./catalog";
import { tell } from "./notices";
import { settings } from "./settings";
import { removeSources } from "./sources";
import { clearStorage } from "./storage";
import { closeFiles, workspace } from "./workspace";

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
  Object.assign(settings, { release: site.release, keepSecrets: false });
  await clearStorage();
  catalogChanged();
  tell("Forgot the editor's text, the sources and the settings.", () => {
    reopen();
    reload();
  });
}
