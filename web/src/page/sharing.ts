import { catalog, catalogChanged } from "../state/catalog";
import { changed } from "../state/changes";
import { pack, unpack } from "../state/link";
import { complain, reasonOf, tell } from "../state/notices";
import { withoutSecrets } from "../state/secrets";
import { changeSetting, settings } from "../state/settings";
import { openFiles, workspace } from "../state/workspace";
import { addressWith, currentAddress, replaceParam } from "./address";

const param = "share";

/** What the share dialog shows. */
export const share = { link: "", files: 0, hasSecrets: false, withSecrets: false, needs: [] as string[] };

export async function makeLink(release: string, withSecrets: boolean): Promise<void> {
  const { path } = currentAddress();
  const showsEditor = /^\/?(inspect|compare|$)/.test(path);
  // The active file goes first, because the first is the one that the reader sees.
  const typed = (showsEditor ? [...new Set([workspace.active, ...workspace.files])] : [])
    .filter(({ doc }) => doc.length > 0)
    .map(({ name, doc }) => ({ name, text: doc.toString() }));
  const redacted = typed.map(({ name, text }) => ({ name, text: withoutSecrets(text) }));
  Object.assign(share, {
    link: "",
    files: typed.length,
    withSecrets,
    hasSecrets: typed.some(({ text }, i) => text !== redacted[i]?.text),
    needs: catalog.sources
      .filter(({ key, builtIn, aside }) => !builtIn && (!aside || location.hash.includes(key)))
      .map(({ name }) => name),
  });
  changed();
  const payload = await pack({ release, files: withSecrets ? typed : redacted });
  share.link = new URL(addressWith(param, payload), location.href).href;
  changed();
}

/** Takes the release and the manifests out of the address, if it is a share link. */
export async function openLink(): Promise<void> {
  const payload = currentAddress().params.get(param);
  if (payload === null) return;
  replaceParam(param, null);
  try {
    const { release, files } = await unpack(payload);
    const hadText = workspace.files.some(({ doc }) => doc.length > 0);
    openFiles(files.map(({ name, text }) => ({ name, text })));
    if (hadText && files.length > 0) tell("The link's manifest opened as another file. Your own text is beside it.");
    if (release !== settings.release) changeSetting("release", release);
    catalogChanged();
  } catch (error) {
    complain(reasonOf(error));
  }
}
