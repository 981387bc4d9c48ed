// The repository's files, and the command that `make dist` built.

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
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

/** Writes files by their paths into a folder, and returns it. */
export function writeFolder(files: Record<string, string | Buffer>, folder = join(scratchFolder(), "app")): string {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
