// index.html's plain text box, which takes what is typed before the editor is there.

import { takeFocus } from "../editor/editors";
import { placeOf } from "../editor/positions";
import { activate, edit, openFiles, toDoc, workspace, type EditorFile } from "../state/workspace";

let box = document.querySelector<HTMLTextAreaElement>("#early");
let file: EditorFile | undefined;

function copy(): void {
  if (!box) return;
  if (file) edit(file, toDoc(box.value));
  else if (box.value) [file] = openFiles([{ name: "manifest.yaml", text: box.value }]);
}

/** From now on the box's text is a file like any other, and so is stored even if the app never starts. */
export function keepEarlyText(): void {
  copy();
  box?.addEventListener("input", copy);
}

/** Hands the cursor and the keyboard to the editor, just before the views replace the box. */
export function leaveEarlyBox(): void {
  if (file && box && workspace.files.includes(file)) {
    file.cursor = placeOf(file.doc, box.selectionEnd);
    activate(file);
  }
  if (box === document.activeElement) takeFocus();
  box = null;
}
