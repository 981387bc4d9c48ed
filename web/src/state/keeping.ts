// The setting to store Secrets' values. Storage is shared, so the setting applies to every tab at once.

import { scope } from "../site";
import { changed } from "./changes";
import { removeStoredSecrets, save, saveAgain } from "./saving";
import { changeSettings, holdForVisit } from "./settings";
import { storeWholeSources, trimStoredSources } from "./sources";
import { allFiles } from "./workspace";

const otherTabs = new BroadcastChannel(`kindscope secrets ${scope}`);
otherTabs.onmessage = ({ data: keepSecrets }: MessageEvent<boolean>) => {
  holdForVisit({ keepSecrets });
  allFiles().forEach(saveAgain);
  changed();
};

export async function keepSecrets(keep: boolean): Promise<void> {
  changeSettings({ keepSecrets: keep });
  otherTabs.postMessage(keep);
  changed();
  await Promise.all(allFiles().map(save));
  await Promise.all(keep ? [storeWholeSources()] : [removeStoredSecrets(), trimStoredSources()]);
}
