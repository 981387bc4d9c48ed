// The worker that runs Kustomize and Helm. A template can't be interrupted, so a build that takes too long ends with its worker.

import type { Advance } from "../protocol";
import { addressOf } from "../site";
import { runningBuild } from "./replay";

/** A build whose files have changed gets this long to end by itself, since a new worker is slow at first. */
const outdatedMs = 3000;
const tickMs = 250;

type Ending = Partial<Pick<Advance, "timedOut" | "outOfMemory" | "crash">>;

export class Builder {
  isStopped = false;
  /** Counts those that it has started. */
  builds = 0;
  readonly started: Promise<unknown>;

  private readonly worker = new Worker(addressOf("builder-worker.js"));
  private settle: (reply: string | Ending) => void = () => undefined;
  private leftMs = Infinity;

  constructor(module: WebAssembly.Module) {
    this.worker.onmessage = ({ data }: MessageEvent<string | Ending>) =>
      typeof data === "string" ? this.settle(data) : this.stop(data);
    this.worker.onerror = (event) => {
      event.preventDefault();
      this.stop({ crash: event.message || "its script didn't load" });
    };
    this.started = this.exchange(module).then((reply) => {
      if (typeof reply !== "string") throw new Error(reply.crash ?? "there isn't enough memory");
    });
  }

  /** Gives the next build its time. A limit of 0 means none. */
  allow(limitMs: number): void {
    this.builds++;
    this.leftMs = limitMs || Infinity;
  }

  /** Sends a message, and returns the builder's next, or why there is none. */
  async exchange(message: string | WebAssembly.Module): Promise<string | Ending> {
    // Counting ticks, not time, keeps a sleeping laptop from looking like a loop.
    const watchdog = setInterval(() => {
      if (runningBuild.isOutdated && typeof message === "string") this.leftMs = Math.min(this.leftMs, outdatedMs);
      if ((this.leftMs -= tickMs) < 0) this.stop({ timedOut: true });
    }, tickMs);
    try {
      return await new Promise((resolve) => {
        this.settle = resolve;
        this.worker.postMessage(message);
      });
    } finally {
      clearInterval(watchdog);
    }
  }

  stop(why: Ending = {}): void {
    this.isStopped = true;
    this.worker.terminate();
    this.settle(why);
  }
}
