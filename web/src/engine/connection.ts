// One worker, what it has been told so far, and the watchdog that gives up on it.

import type { Text } from "@codemirror/state";
import type { Questions } from "../protocol";
import { addressOf, bytesOf, download, site } from "../site";
import { reasonOf } from "../state/notices";
import { isOfPack, readOfPack } from "../state/keptpacks";
import type { Attachment, FromWorker, Progress, ToWorker } from "./messages";

/** Seconds without a sign of life. Starting, and reading a dump that is one JSON value, give none until they end. */
const patience = { usual: 20, long: 180 };
const longQuestions = ["Load", "Use"];

/** The worker is gone. `at` is the document that it was checking. */
export class Stopped extends Error {
  constructor(
    message: string,
    readonly at?: Progress,
  ) {
    super(message);
  }
}

export class Connection {
  /** The cluster that was chosen, by the key of each loaded source. */
  readonly loaded = new Map<string, string>();
  used = "";
  written = new Map<string, Text>();
  /** The last Write, without its files. */
  applying = "";
  stopped?: Stopped;
  /** Set when a file that the engine asked for couldn't be fetched. */
  missedFile = false;
  /** Hears of each document or file that the engine comes to. */
  onProgress?: (at: Progress) => void;
  /** Settles when the engine can take questions. */
  readonly started: Promise<unknown>;

  private readonly worker = new Worker(addressOf("worker.js"));
  private waiting?: { resolve(answer: string): void; reject(error: Error): void };
  private checking?: Progress;
  private silentSeconds = 0;
  private downloads = 0;

  /** The worker starts while the module is awaited. An exact one reports every document that it checks, which is slower. */
  constructor(
    readonly module: Promise<WebAssembly.Module>,
    exact = false,
  ) {
    this.worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.receive(data);
    this.worker.onerror = (event) => {
      event.preventDefault();
      this.stop(`crashed (${event.message || "its script didn't load"})`);
    };
    this.started = module.then((module) => this.exchange({ type: "start", module, exact }, patience.long));
  }

  /** Asks one question. The caller waits for the answer before it asks another. */
  ask(name: string, body: string, files: Attachment[] = []): Promise<string> {
    const seconds = longQuestions.includes(name) ? patience.long : patience.usual;
    return this.exchange({ type: "ask", name, body, files }, seconds);
  }

  /** Asks a question that the scripts themselves put. */
  async call<N extends keyof Questions>(
    name: N,
    question: Questions[N][0],
    files?: Attachment[],
  ): Promise<Questions[N][1]> {
    return JSON.parse(await this.ask(name, JSON.stringify(question), files)) as Questions[N][1];
  }

  stop(reason: string): void {
    this.worker.terminate();
    this.stopped ??= new Stopped(`the engine ${reason}`, this.checking);
    this.waiting?.reject(this.stopped);
  }

  private async exchange(message: ToWorker, seconds: number): Promise<string> {
    if (this.stopped) throw this.stopped;
    this.checking = undefined;
    this.silentSeconds = 0;
    // Counting ticks, not time, keeps a sleeping laptop from looking like a hang.
    const watchdog = setInterval(() => {
      if (this.downloads === 0 && ++this.silentSeconds > seconds) this.stop(`gave no answer for ${seconds} seconds`);
    }, 1000);
    try {
      return await new Promise((resolve, reject) => {
        this.waiting = { resolve, reject };
        this.worker.postMessage(message);
      });
    } finally {
      clearInterval(watchdog);
    }
  }

  private receive(message: FromWorker): void {
    this.silentSeconds = 0;
    switch (message.type) {
      case "answer":
        if (message.error) this.waiting?.reject(new Error(message.error));
        else this.waiting?.resolve(message.answer);
        break;
      case "progress":
        this.checking = message;
        this.onProgress?.(message);
        break;
      case "read":
        void this.supply(message.id, `samples/${message.path}`);
        break;
      case "crash":
        this.stop(`crashed (${message.reason})`);
    }
  }

  private async supply(id: number, path: string): Promise<void> {
    const reply: ToWorker = { type: "file", id, data: null, error: "" };
    this.downloads++;
    try {
      if (path in site.sizes) reply.data = await bytesOf(await download(path));
      else if (isOfPack(path)) reply.data = await bytesOf(await readOfPack(path));
    } catch (error) {
      reply.error = reasonOf(error);
      this.missedFile = true;
    }
    this.downloads--;
    this.worker.postMessage(reply);
  }
}
