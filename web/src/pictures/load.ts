import { addressOf } from "../site";
import type * as Layout from "./layout";

/** Lays out a picture, and fetches the code for that first if need be. */
export async function layOut(question: string): Promise<string> {
  const { place } = (await import(addressOf("layout.js")).catch(() => {
    throw new Error("The code that lays out pictures could not be fetched. The text below says the same.");
  })) as typeof Layout;
  return place(question, document.documentElement.clientWidth);
}
