// Ties the elements that the views draw to the actions, by delegation, and finishes each drawing.

import { pin } from "../folder/place";
import { complain, reasonOf } from "../state/notices";
import { drafts, searchKey } from "../state/scratch";
import { actions } from "./actions";
import { currentAddress } from "../state/address";
import { dropped, picked, take } from "./intake";
import { followWantedLink, keepInView, move } from "./movement";

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

const isCheckbox = (control: Element): control is HTMLInputElement => control.matches("[type=checkbox]");
const report = (error: unknown) => complain(reasonOf(error));

/** An attribute holds a JSON array: the name of an action, and its arguments. */
async function run(call: string | undefined, ...value: unknown[]): Promise<void> {
  if (!call) return;
  const [name, ...given] = JSON.parse(call) as [keyof typeof actions, ...unknown[]];
  await (actions[name] as (...args: unknown[]) => unknown)(...given, ...value);
}

/** After one of these, something else may be under the pointer or have the focus. */
const removing =
  /^\["(removeSource|closeFile|closeAllFiles|closeFolder|revertFile|setLive|moveToSources|forgetEverything|undo|dismiss|fix)"/;
let justRemoved = false;

function onClick(event: MouseEvent): void {
  const { target } = event;
  if (!(target instanceof Element)) return;
  // The second half of a double click was aimed at what the first removed.
  if (event.detail > 1 && justRemoved) return event.preventDefault();
  const call = target.closest<HTMLElement>("[data-click]")?.dataset.click;
  justRemoved = removing.test(call ?? "");
  // A click on the dialog element itself is one on its backdrop.
  if (target.matches("dialog") || target.closest("dialog a")) actions.closeDialog();
  pin(target);
  run(call).catch(report);
}

/** What each paste box holds, which avoids reading a large one at every drawing. */
const shownDrafts = new WeakMap<Control, string>();

function onInput({ target }: Event): void {
  const control = target as Control;
  pin(control);
  if (control.dataset.draft) {
    const { value } = control;
    drafts.set(control.dataset.draft, value);
    shownDrafts.set(control, value);
  }
  run(control.dataset.input, isCheckbox(control) ? control.checked : control.value).catch(report);
}

function onPick({ target }: Event): void {
  if (!(target instanceof HTMLInputElement) || !target.files) return;
  run(target.dataset.pick, picked(target.files)).catch(report);
  target.value = "";
}

function onSubmit(event: SubmitEvent): void {
  event.preventDefault();
  const form = event.target as HTMLFormElement;
  run(form.dataset.submit, form.querySelector<Control>("input, textarea")?.value).catch(report);
}

function onKey(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  // A view puts the keyboard in its first box unasked, so while that is empty the user isn't typing.
  const typing =
    target.isContentEditable || target.matches(":is(input, textarea, select):not([data-start]:placeholder-shown)");
  const modified = event.ctrlKey || event.metaKey;
  if (event.repeat && event.key === "Enter" && justRemoved && !typing) {
    event.preventDefault();
  } else if ((event.key === "k" && modified) || (event.key === "/" && !typing && !modified)) {
    event.preventDefault();
    actions.openDialog("search");
  } else if (target.closest("#search")) {
    moveInSearch(event, target);
  } else {
    move(event);
  }
}

function moveInSearch(event: KeyboardEvent, target: HTMLElement): void {
  const stops = [...document.querySelectorAll<HTMLElement>("#search input, #search a")];
  const position = stops.indexOf(target);
  if (event.key === "ArrowDown") stops[position + 1]?.focus();
  else if (event.key === "ArrowUp") stops[position - 1]?.focus();
  else if (event.key === "Enter" && position === 0) openBestHit();
  else if (event.key === "Escape") actions.closeDialog();
  else return;
  event.preventDefault();
}

let bestHitWanted = false;

/** Enter may come before the answer to the last key, and then waits for it. */
function openBestHit(): void {
  bestHitWanted = document.querySelector("main[aria-busy=true]") !== null;
  if (!bestHitWanted) document.querySelector<HTMLElement>("#search[open] a")?.click();
}

function onDrag(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dragging", event.type === "dragover");
  if (event.type !== "drop") return;
  const zone =
    (event.target as Element).closest<HTMLElement>("[data-drop], [data-live]") ?? document.querySelector("main");
  dropped(event.dataTransfer)
    .then((files) => take(files, zone?.dataset.drop ?? "live"))
    .catch(report);
}

export function listen(): void {
  document.addEventListener("click", onClick);
  document.addEventListener("focusin", ({ target }) => pin(target));
  document.addEventListener("input", onInput);
  document.addEventListener("change", onPick);
  document.addEventListener("submit", onSubmit);
  document.addEventListener("keydown", onKey);
  // Results that nobody sees would still be drawn on every key.
  document.addEventListener("close", () => actions.setValue(searchKey, ""), true);
  for (const type of ["dragover", "dragleave", "drop"] as const) document.addEventListener(type, onDrag);
}

let drawnPath: string | undefined;
let drawnPage: string | null | undefined;
let revealed: string | undefined;

/** Does what go-app can't: it trims the values of inputs, and knows nothing of focus or scrolling. */
export function finishDrawing(): void {
  for (const control of document.querySelectorAll<Control>("[data-value]")) {
    const value = JSON.parse(control.dataset.value ?? "") as string | boolean;
    if (isCheckbox(control)) control.checked = value === true;
    else if (control.value !== value) control.value = String(value);
  }

  for (const box of document.querySelectorAll<Control>("[data-draft]")) {
    const draft = drafts.get(box.dataset.draft ?? "") ?? "";
    if (draft === (shownDrafts.get(box) ?? "")) continue;
    shownDrafts.set(box, (box.value = draft));
    if (draft) box.closest("details")?.setAttribute("open", "");
  }

  if (bestHitWanted) openBestHit();
  followWantedLink();

  const title = `${document.querySelector("h1")?.textContent ?? ""} · Kindscope`;
  if (document.title !== title) document.title = title;

  const { path, params } = currentAddress();
  if (drawnPage !== undefined && drawnPage !== params.get("page")) scrollTo(0, 0);
  drawnPage = params.get("page");
  if (path !== drawnPath) {
    const start = matchMedia("(pointer: fine)").matches ? document.querySelector<HTMLElement>("[data-start]") : null;
    if (drawnPath !== undefined) {
      scrollTo(0, 0);
      // Whoever goes from kind to kind in a tree stays in the tree.
      if (!document.activeElement?.closest("nav[data-stops]"))
        document.querySelector("main")?.focus({ preventScroll: true });
    }
    start?.focus({ preventScroll: true });
    drawnPath = path;
  }

  const marked = document.querySelector<HTMLElement>("[data-reveal]");
  if (marked && marked.dataset.reveal !== revealed) reveal(marked);
  revealed = marked?.dataset.reveal;
  keepInView();
}

/** Within a list that scrolls by itself, only the list moves: the user may be typing elsewhere. */
function reveal(element: HTMLElement): void {
  const list = element.closest<HTMLElement>(".objects");
  if (list) list.scrollTop = element.offsetTop - (list.clientHeight - element.offsetHeight) / 2;
  else element.scrollIntoView({ block: "nearest" });
}
