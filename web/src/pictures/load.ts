import { addressOf } from "../site";
import { changed } from "../state/changes";
import type * as Layout from "./layout";

/** app/internal/view/picture.go draws a picture at this many units to the em. */
const unitsPerEm = 15;
const widthStep = 40;

export const windowWidth = (): number => Math.floor(innerWidth / widthStep) * widthStep;

let drawnWidth = windowWidth();
addEventListener("resize", () => {
  if (drawnWidth !== windowWidth()) changed();
  drawnWidth = windowWidth();
});

/** The width of a picture's place, in its own units. */
function roomOf(name: string): number {
  const figure = [...document.querySelectorAll<HTMLElement>("[data-picture]")].find(
    ({ dataset, clientWidth }) => dataset.picture === name && clientWidth > 0,
  );
  const place = figure ?? document.body;
  return (place.clientWidth * unitsPerEm) / parseFloat(getComputedStyle(place).fontSize);
}

/** Lays out a picture, and fetches the code for that first if need be. */
export async function layOut(question: string): Promise<string> {
  const { place } = (await import(addressOf("layout.js")).catch(() => {
    throw new Error("The code that lays out pictures could not be fetched. The text below says the same.");
  })) as typeof Layout;
  return place(question, roomOf);
}
