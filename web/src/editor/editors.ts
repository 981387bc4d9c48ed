// The page's editors. They outlive the views, which only say where a <kindscope-editor> goes.

import type { Fix, Place, Problem } from "../protocol";
import { changed } from "../state/changes";
import { activate, edit, fileNamed, workspace, type EditorFile } from "../state/workspace";
import { applyFix, helpWithFiles } from "./assist";
import { benchEditors } from "./bench";
import { Editor } from "./editor";
import { folderEditor } from "./folder";
import { placeOf } from "./positions";

const manifests = new Editor<EditorFile>({
  label: "Manifest",
  hint: "Paste or drop YAML or JSON here",
  help: helpWithFiles(""),
  onEdit: edit,
  onCursor({ doc, selection }) {
    workspace.cursor = placeOf(doc, selection.main.head);
    changed();
  },
});
const live = new Editor<EditorFile>({
  label: "Live objects",
  hint: "Paste the output of kubectl get -o yaml --show-managed-fields",
  help: helpWithFiles(""),
  onEdit: edit,
});

export function showFiles(): void {
  manifests.show(workspace.active);
  live.show(workspace.live);
}

function editorOf(name: string): Editor<EditorFile> | undefined {
  const file = fileNamed(name);
  if (file && file !== workspace.live) activate(file);
  showFiles();
  return file && (file === workspace.live ? live : manifests);
}

export function takeFocus(): void {
  manifests.focus();
}

export function goTo(place: Place, selectLine: boolean): void {
  editorOf(place.file)?.goTo(place, selectLine);
}

export function fixFile(name: string, fix: Fix): void {
  const editor = editorOf(name);
  if (editor) applyFix(editor.view, fix);
}

export function markProblems(problems: Problem[]): void {
  manifests.mark(problems);
  live.mark(problems);
}

customElements.define(
  "kindscope-editor",
  class extends HTMLElement {
    static readonly observedAttributes = ["data-live", "data-file", "data-bench"];

    connectedCallback(): void {
      this.editor().putInto(this);
    }

    /** go-app reuses an element for whatever is drawn in its place next. */
    attributeChangedCallback(): void {
      if (this.isConnected && this.firstChild !== this.editor().view.dom) this.connectedCallback();
    }

    private editor() {
      if (this.hasAttribute("data-file")) return folderEditor;
      return benchEditors.get(this.dataset.bench ?? "") ?? (this.hasAttribute("data-live") ? live : manifests);
    }
  },
);
