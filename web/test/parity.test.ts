// The recorded manifests get the same answers from the WebAssembly build as from the command.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { binary, recordings, run, scratchFolder } from "./rig/project";
import { scenario } from "./rig/scenario";
import type { Visitor } from "./rig/visitor";

interface Problem {
  file: string;
  line: number;
  column: number;
  severity: string;
  code: string;
  path?: string;
  message: string;
}

interface Checked {
  file: string;
  line: number;
  verdict: string;
  checkedBy?: string;
  problems?: Problem[];
}

/** The page always checks references, and the command only when it is asked to. */
const referenceCodes = /^(selects-nothing|missing-(object|key|port)|unknown-resource|defined-twice)$/;

function digest(objects: Checked[], problems: Problem[]): string[] {
  // JSON has a problem for each field that the server names, where the page shows them as one.
  const distinct = new Set(
    problems.map(({ line, column, severity, message }) => `${line}:${column}: ${severity}: ${message}`),
  );
  return [...objects.map(({ line, verdict, checkedBy }) => `${line}: ${verdict} by ${checkedBy}`), ...distinct].sort();
}

/** The command puts the path before the message, where the page shows it apart. */
function withPath(problem: Problem): Problem {
  return problem.path ? { ...problem, message: `${problem.path}: ${problem.message}` } : problem;
}

/** The command's answer for each file, by its name. */
function fromCommand(cwd: string, args: string[]): (file: string) => string[] {
  const printed = run(binary, ["validate", "-o", "json", ...args], { cwd, allowed: [0, 1] });
  const report = JSON.parse(printed) as { objects: Checked[]; problems: Problem[] };
  // An input without objects fails in the command. In an editor it is merely unfinished.
  const outer = report.problems.filter(({ message }) => message !== "the input holds no object");
  const problems = [...outer, ...report.objects.flatMap((object) => object.problems ?? [])];
  return (name) =>
    digest(
      report.objects.filter(({ file }) => file === name),
      problems.filter(({ file }) => file === name),
    );
}

/** Asks the page's worker directly, with a file's bytes as they are on disk. */
async function fromWorker(user: Visitor, name: string, manifest: Buffer, crds?: Buffer): Promise<string[]> {
  const answer = await user.page.workers().at(-1)?.evaluate<string>(`(async () => {
    const ask = (name, body, files = []) => new Promise((resolve, reject) => {
      kindscope.answer = (answer, error) => (error ? reject(new Error(error)) : resolve(answer));
      kindscope.ask(name, JSON.stringify(body), files);
    });
    const file = (name, base64) => [{ name, data: Uint8Array.from(atob(base64), (char) => char.charCodeAt(0)) }];
    const [name, crds] = ${JSON.stringify([name, crds?.toString("base64")])};
    if (crds) await ask("Load", { id: "crds", name: "crd.yaml" }, file("crd.yaml", crds));
    if (crds || globalThis.hadCRDs) await ask("Use", { sources: crds ? ["crds"] : [] });
    globalThis.hadCRDs = Boolean(crds);
    await ask("Write", { names: [name] }, file(name, "${manifest.toString("base64")}"));
    return ask("Review", { Cursor: { file: name, line: 1, column: 1 } });
  })()`);
  const report = JSON.parse(answer ?? "") as { Nearby: Checked[] | null; Problems: Problem[] | null };
  const problems = (report.Problems ?? []).filter(({ code }) => !referenceCodes.test(code));
  return digest(report.Nearby ?? [], problems.map(withPath));
}

scenario("the recorded cases and mutants get the command's answers", { rules: true }, async ({ user }) => {
  await user.open("#/sources");
  await user.rulesLoaded();

  const differences: object[] = [];
  const compare = (name: string, page: string[], command: string[]) => {
    if (page.join() !== command.join()) differences.push({ name, page, command });
  };

  const cases = readdirSync(join(recordings, "cases"));
  assert.ok(cases.length > 100);
  for (const name of cases) {
    const folder = join(recordings, "cases", name);
    const input = readdirSync(folder).find((file) => file.startsWith("input.")) ?? assert.fail(`${name} has no input`);
    const crds = existsSync(join(folder, "crd.yaml")) ? readFileSync(join(folder, "crd.yaml")) : undefined;
    const expected = fromCommand(folder, crds ? [input, "--from", "crd.yaml"] : [input])(input);
    compare(name, await fromWorker(user, input, readFileSync(join(folder, input)), crds), expected);
  }

  const folder = scratchFolder();
  const lines = gunzipSync(readFileSync(join(recordings, "mutants/verdicts.jsonl.gz")))
    .toString()
    .trim()
    .split("\n");
  const mutants = lines.map((line, i) => {
    const { object, change } = JSON.parse(line) as { object: object; change: string };
    return { file: `${i}.json`, change, text: Buffer.from(JSON.stringify(object, null, 1)) };
  });
  for (const { file, text } of mutants) writeFileSync(join(folder, file), text);
  // The command gets them all at once, and among them many forms of one CRD.
  const expected = fromCommand(folder, ["--silence=rival-crd", ...mutants.map(({ file }) => file)]);
  assert.ok(mutants.length > 1000);
  for (const { file, change, text } of mutants) {
    compare(change, await fromWorker(user, file, text), expected(file));
  }
  assert.deepEqual(differences, []);
});
