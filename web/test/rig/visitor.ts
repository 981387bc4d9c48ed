// What a user does with the page, in the tests' words.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import type { Locator, Page } from "playwright-core";
import { downloadsPath, isFirefox } from "./browser";

function paste(text: string): void {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  // Firefox's ClipboardEvent takes no data from a script.
  document.activeElement?.dispatchEvent(
    Object.assign(new Event("paste", { bubbles: true, cancelable: true }), { clipboardData }),
  );
}

/** Fills a folder input as the browser's own dialog does. */
function giveFolder(input: HTMLInputElement, files: { path: string; base64: string }[]): void {
  const transfer = new DataTransfer();
  for (const { path, base64 } of files) {
    const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
    const file = new File([bytes], path.slice(path.lastIndexOf("/") + 1));
    transfer.items.add(Object.defineProperty(file, "webkitRelativePath", { value: path }));
  }
  input.files = transfer.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

export class Visitor {
  constructor(
    readonly page: Page,
    public siteUrl: string,
  ) {}

  get editor(): Locator {
    return this.page.getByRole("textbox", { name: "Manifest", exact: true });
  }

  async open(address = ""): Promise<void> {
    await this.page.goto(this.siteUrl + address);
    await this.settled();
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.settled();
  }

  /** Waits until the views have drawn what was done so far, with every answer. */
  async settled(): Promise<void> {
    await this.page.locator("main[aria-busy]").waitFor();
    await this.page.evaluate(
      "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done, 20))))",
    );
    await this.page.locator("main[aria-busy=false]").waitFor();
  }

  async rulesLoaded(): Promise<void> {
    await this.page.locator(".state.rules.ready").waitFor({ timeout: 180_000 });
    await this.settled();
  }

  get liveEditor(): Locator {
    return this.page.getByRole("textbox", { name: "Live objects", exact: true });
  }

  get folderEditor(): Locator {
    return this.page.getByRole("textbox", { name: "File of the folder", exact: true });
  }

  async write(text: string, editor = this.editor): Promise<void> {
    await editor.focus();
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.insert(text);
    await this.settled();
  }

  /** Puts a text at the cursor of the editor that has the focus, and doesn't wait for answers. */
  async insert(text: string): Promise<void> {
    // In Firefox, Playwright's insertText rewrites the editor's elements, as no user's input would.
    await (isFirefox ? this.page.evaluate(paste, text) : this.page.keyboard.insertText(text));
  }

  async editorText(editor = this.editor): Promise<string> {
    return (await editor.locator(".cm-line").allTextContents()).join("\n");
  }

  async press(name: string | RegExp): Promise<void> {
    await this.page.getByRole("button", { name, exact: true }).first().click();
    await this.settled();
  }

  /** Undoes the latest change from the history, since its notice may have left by now. */
  async undo(): Promise<void> {
    await this.press(/^Undo history/);
    await this.page.locator("#undo").getByRole("button", { name: "Undo" }).first().click();
    await this.settled();
  }

  async follow(name: string | RegExp): Promise<void> {
    await this.page.getByRole("link", { name, exact: true }).first().click();
    await this.settled();
  }

  async fill(label: string, text: string): Promise<void> {
    await this.page.getByRole("textbox", { name: label, exact: true }).fill(text);
    await this.settled();
  }

  async choose(label: string, value: string): Promise<void> {
    await this.page.getByRole("combobox", { name: label, exact: true }).selectOption(value);
    await this.settled();
  }

  /** Gives a file to the view's first file input. */
  async pick(name: string, content: string | Buffer): Promise<void> {
    const file = { name, mimeType: "application/octet-stream", buffer: Buffer.from(content) };
    await this.page.locator("input[type=file]").first().setInputFiles(file);
  }

  /** Gives a folder on disk to the view's first folder input. */
  async pickFolder(folder: string): Promise<void> {
    const input = this.page.locator("input[webkitdirectory]").first();
    if (!isFirefox) return input.setInputFiles(folder);
    // Firefox's driver can't choose a folder.
    const files = readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((path) => statSync(join(folder, path)).isFile())
      .sort()
      .map((path) => ({ path: `${basename(folder)}/${path}`, base64: readFileSync(join(folder, path), "base64") }));
    await input.evaluate(giveFolder, files);
  }

  /** Presses a button, and gives the path of the file that it downloads. */
  async download(button: string): Promise<string> {
    if (!isFirefox) {
      const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
      return download.path();
    }
    // Playwright doesn't hear of a download that a script starts in Firefox.
    const earlier = readdirSync(downloadsPath);
    await this.press(button);
    for (let tries = 0; tries < 300; tries++) {
      const [name, ...partial] = readdirSync(downloadsPath).filter((other) => !earlier.includes(other));
      const path = join(downloadsPath, name ?? "");
      if (name && !name.endsWith(".part") && partial.length === 0 && statSync(path).size > 0) return path;
      await this.page.waitForTimeout(100);
    }
    throw new Error(`${button} downloads nothing`);
  }

  async loadExampleCluster(): Promise<void> {
    await this.open("#/sources");
    await this.press("Load the crowded example cluster");
    await this.sees(".sources", "Crowded example cluster");
  }

  /** The address in the open share dialog. */
  async link(): Promise<string> {
    await this.settled();
    await this.page.locator("#share input[data-value*='share=']").waitFor();
    return (await this.page.getByRole("textbox", { name: "Link" }).inputValue()).slice(this.siteUrl.length);
  }

  /** All that the page's databases hold, as text. */
  stored(): Promise<string> {
    return this.page.evaluate(`(async () => {
      const result = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const records = [];
      for (const { name } of await indexedDB.databases()) {
        const database = await result(indexedDB.open(name));
        for (const store of database.objectStoreNames) records.push(await result(database.transaction(store).objectStore(store).getAll()));
        database.close();
      }
      return JSON.stringify(records.flat(), (_, value) => (value instanceof Uint8Array ? new TextDecoder().decode(value) : value));
    })()`);
  }

  /** Waits until the database holds a text, or no longer does. */
  async storedWith(text: string, held = true): Promise<string> {
    for (let tries = 0; tries < 300; tries++) {
      const stored = await this.stored();
      if (stored.includes(text) === held) return stored;
      await this.page.waitForTimeout(100);
    }
    throw new Error(`${text} is ${held ? "never" : "still"} stored`);
  }

  /** Fails, saying what is there instead, unless an element comes to show the text. */
  async sees(selector: string, text: string | RegExp): Promise<void> {
    const elements = this.page.locator(selector);
    await elements
      .filter({ hasText: text, visible: true })
      .first()
      .waitFor()
      .catch(async () => {
        const found =
          (await elements.allInnerTexts()).join("\n") || (await this.page.locator("main").last().innerText());
        throw new Error(`${selector} doesn't show ${String(text)}, but:\n${found.replace(/\s+/g, " ").slice(0, 2000)}`);
      });
  }
}
