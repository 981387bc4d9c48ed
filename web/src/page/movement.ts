// Moves the keyboard within trees and pictures, and keeps what is current in view of a box that scrolls.
//
// The views mark a tree with data-stops, what can have the keyboard in it with data-stop, and a stop
// with its own disclosure button with data-row. In an SVG, every element with a tabindex is a stop.

const directions: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The nearest stop in a direction. Straying from the line of travel counts for more than distance along it. */
function nearest(from: Element, stops: SVGElement[], [dx, dy]: [number, number]): SVGElement | undefined {
  const origin = from.getBoundingClientRect();
  const cost = (stop: Element) => {
    const box = stop.getBoundingClientRect();
    const [toLeft, toRight] = [origin.left - box.right, box.left - origin.right];
    const [above, below] = [origin.top - box.bottom, box.top - origin.bottom];
    const ahead = dx ? (dx > 0 ? toRight : toLeft) : dy > 0 ? below : above;
    const aside = Math.max(0, ...(dx ? [above, below] : [toLeft, toRight]));
    return ahead < -1 ? Infinity : ahead + 3 * aside;
  };
  const [best] = stops.map((stop) => ({ stop, cost: cost(stop) })).sort((a, b) => a.cost - b.cost);
  return best?.cost === Infinity ? undefined : best?.stop;
}

function moveInPicture(key: string, target: SVGElement): boolean {
  const direction = directions[key];
  const stops = [...(target.ownerSVGElement?.querySelectorAll<SVGElement>("[tabindex]") ?? [])];
  if (direction) nearest(target, stops, direction)?.focus();
  else if (key === "Home" || key === "End") stops.at(key === "Home" ? 0 : -1)?.focus();
  else if ((key === "Enter" || key === " ") && target.matches("[role=button]"))
    target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  else return false;
  return true;
}

function moveInTree(key: string, target: HTMLElement): boolean {
  const stops = [...(target.closest("[data-stops]")?.querySelectorAll<HTMLElement>("[data-stop]") ?? [])];
  const position = stops.indexOf(target);
  const own = target.matches("[aria-expanded]") ? target : target.parentElement?.querySelector<HTMLElement>(".twisty");
  const open = own?.ariaExpanded === "true";
  if (key === "ArrowDown") stops[position + 1]?.focus();
  else if (key === "ArrowUp") stops[position - 1]?.focus();
  else if (target.matches("input")) return key === "Enter" && wantBestLink(target as HTMLInputElement);
  else if (key === "Home" || key === "End") stops.at(key === "Home" ? 0 : -1)?.focus();
  else if (key === (open ? "ArrowLeft" : "ArrowRight")) own?.click();
  else if (key === "ArrowRight") stops[position + 1]?.focus();
  else if (key === "ArrowLeft") parentStop(target)?.focus();
  else return false;
  return true;
}

/** The filter in which Enter was pressed. */
let wanting: HTMLInputElement | undefined;

function wantBestLink(filter: HTMLInputElement): boolean {
  wanting = filter;
  followWantedLink();
  return true;
}

/** Takes an exact match, or else the first. Enter may come before the answer to the last key, and then waits for it. */
export function followWantedLink(): void {
  if (!wanting || JSON.parse(wanting.dataset.value ?? '""') !== wanting.value) return;
  if (document.querySelector("main[aria-busy=true]")) return;
  const tree = wanting.closest("[data-stops]");
  wanting = undefined;
  (tree?.querySelector<HTMLElement>("a[data-exact]") ?? tree?.querySelector<HTMLElement>("a[data-stop]"))?.click();
}

function parentStop(stop: HTMLElement): HTMLElement | undefined {
  for (let item = stop.closest("li"); item; item = item.parentElement?.closest("li") ?? null) {
    const first = item.querySelector<HTMLElement>(":scope > [data-stop], :scope > [data-row] [data-stop]");
    if (first && first !== stop) return first;
  }
  return undefined;
}

export function move(event: KeyboardEvent): void {
  const { target, key } = event;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const moved =
    target instanceof SVGElement
      ? moveInPicture(key, target)
      : target instanceof HTMLElement && target.matches("[data-stop]") && moveInTree(key, target);
  if (moved) event.preventDefault();
}

const shown = new WeakMap<Element, string | undefined>();

/** Scrolls only the nearest box, and only when its marked element changes: the page is the reader's to scroll. */
export function keepInView(): void {
  for (const marked of document.querySelectorAll<HTMLElement>("[data-in-view]")) {
    const box = marked.closest("[data-scrolls]");
    if (!box || shown.get(box) === marked.dataset.inView) continue;
    shown.set(box, marked.dataset.inView);
    const [inner, outer] = [marked.getBoundingClientRect(), box.getBoundingClientRect()];
    const visibleBottom = Math.min(outer.bottom, Math.max(innerHeight, outer.top + inner.height) - inner.height);
    if (inner.top < outer.top || inner.bottom > visibleBottom)
      box.scrollTop += inner.top - outer.top - outer.height / 3;
    box.parentElement?.closest("[data-scrolls]")?.scrollTo(0, 0);
  }
}
