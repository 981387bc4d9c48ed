import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { StyleModule } from "style-mod";

// In a document CodeMirror adds a <style> element, which the Content-Security-Policy forbids. For a
// root without a head it uses a constructed style sheet instead, so it is shown the document that way.
const headless = {
  ownerDocument: document,
  get adoptedStyleSheets() {
    return document.adoptedStyleSheets;
  },
  set adoptedStyleSheets(sheets) {
    document.adoptedStyleSheets = sheets;
  },
};
const mount = StyleModule.mount.bind(StyleModule);
StyleModule.mount = (_root, modules) => mount(headless as unknown as ShadowRoot, modules);

const squiggle = (colour: string) => ({
  backgroundImage: "none",
  textDecoration: `underline wavy var(${colour})`,
  textDecorationSkipInk: "none",
  textUnderlineOffset: "3px",
});
const dot = (colour: string) => ({ content: "normal", background: `var(${colour})` });

export const theme = [
  EditorView.theme({
    "&": { height: "100%", fontSize: "0.8125rem", color: "var(--text)", background: "var(--page)" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.6" },
    ".cm-content": { padding: "0.5rem 0", caretColor: "var(--text)" },
    ".cm-placeholder": { color: "var(--muted)" },
    ".cm-gutters": { color: "var(--muted)", background: "var(--page)", border: "none" },
    ".cm-activeLine, .cm-activeLineGutter": { background: "var(--current-line)" },
    ".cm-foldPlaceholder": { color: "var(--muted)", background: "var(--panel)", borderColor: "var(--line)" },
    ".cm-tooltip, .cm-panels": { color: "var(--text)", background: "var(--panel)", borderColor: "var(--line)" },
    ".cm-tooltip": { maxWidth: "min(32rem, 90vw)", borderRadius: "6px", boxShadow: "var(--shadow)" },
    ".cm-tooltip-autocomplete ul li[aria-selected]": { color: "var(--on-accent)", background: "var(--accent)" },
    ".cm-textfield, .cm-button": { color: "var(--text)", background: "var(--page)", borderColor: "var(--edge)" },
    ".cm-diagnosticAction": { color: "var(--on-accent)", background: "var(--accent)" },
    ".cm-lintRange-error": squiggle("--error"),
    ".cm-lintRange-warning": squiggle("--warning"),
    ".cm-lintRange-info": squiggle("--accent"),
    ".cm-gutter-lint": { width: "1.1em" },
    ".cm-lint-marker": { width: "0.65em", height: "0.65em", margin: "0.3em 0 0 0.2em", borderRadius: "50%" },
    ".cm-lint-marker-error": dot("--error"),
    ".cm-lint-marker-warning": { ...dot("--warning"), borderRadius: "1px" },
    ".cm-lint-marker-info": dot("--accent"),
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: "var(--accent)" },
      { tag: tags.string, color: "var(--ok)" },
      { tag: [tags.comment, tags.meta, tags.separator], color: "var(--muted)" },
      { tag: [tags.labelName, tags.typeName], color: "var(--warning)" },
    ]),
  ),
];
