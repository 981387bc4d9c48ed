// The repository's files, and the command that `make dist` built.

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../../..", import.meta.url));
export const binary = join(root, "dist/kindscope");
export const builtSite = join(root, "dist/site");
export const recordings = join(root, "internal/dev/recordings/testdata");

/** Runs a program, and returns what it printed. */
export function run(program: string, args: string[], { cwd = root, allowed = [0], env = {} } = {}): string {
  const result = spawnSync(program, args, {
    cwd,
    env: { ...process.env, ...env },
    encoding: "utf8",
    maxBuffer: 1 << 30,
  });
  if (result.error) throw result.error;
  if (!allowed.includes(result.status ?? -1)) throw new Error(`${program} ${args.join(" ")}: ${result.stderr}`);
  return result.stdout;
}

const scratchRoot = mkdtempSync(join(tmpdir(), "kindscope-test-"));
process.on("exit", () => rmSync(scratchRoot, { recursive: true, force: true }));

export function scratchFolder(): string {
  return mkdtempSync(join(scratchRoot, "case-"));
}
