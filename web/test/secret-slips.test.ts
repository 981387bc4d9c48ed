// Whatever slip is made in kubectl's output, no value of a Secret is kept, nothing of another object
// is dropped, and what goes is told. The fixtures are what kubectl 1.34 printed after applied.yaml.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { redact } from "../src/state/secrets";

/** Every value of a Secret starts with hunter2, which is this in base64. */
const secretValue = /hunter2|aHVudGVy|W2h1bnRl/;

interface Line {
  text: string;
  /** Belongs to an object that is no Secret. */
  other: boolean;
}

function fixture(name: string): Line[] {
  const text = readFileSync(new URL(`fixtures/kubectl/${name}`, import.meta.url), "utf8");
  return text.split(/^(?=---$|- apiVersion|kind: List| {8}\{$| {4}\],$)/m).flatMap((part) => {
    const other = !secretValue.test(part);
    return part
      .replace(/\n$/, "")
      .split("\n")
      .map((text) => ({ text, other: other && text !== "---" }));
  });
}

type Random = (below: number) => number;

function seeded(seed: number): Random {
  return (below) => Math.floor(((seed = (seed * 48271) % 2147483647) / 2147483647) * below);
}

const inWord = (edit: (word: string, at: number) => string) => (line: string, random: Random) => [
  line.replace(/(?<=kind"?: "?)\w+|\w+(?="?:)/g, (word) =>
    random(2) || secretValue.test(word) ? word : edit(word, random(word.length)),
  ),
];

/** Each gives the lines that stand in the place of one. */
const slips: Record<string, (line: string, random: Random) => string[]> = {
  "a line deleted": () => [],
  "a line doubled": (line) => [line, line],
  "a blank line": (line) => ["", line],
  "a comment": (line) => ["# a note", line],
  "a line unindented": (line) => [line.trimStart()],
  "a line indented less": (line, random) => [line.replace(new RegExp(`^ {0,${1 + random(2)}}`), "")],
  "a line indented more": (line, random) => [" ".repeat(1 + random(4)) + line],
  "a tab before the indentation": (line) => [`\t${line}`],
  "a tab for the indentation": (line) => [line.replace(/^ +/, "\t")],
  "a tab after the colon": (line) => [line.replace(": ", ":\t")],
  "a missing colon": (line) => [line.replace(":", "")],
  "no space after the colon": (line) => [line.replace(": ", ":")],
  "a missing dash": (line, random) => [line.replace("-", random(2) ? "" : " ")],
  "a missing quote": (line, random) => [line.replace(random(2) ? '"' : /"(?=[^"]*$)/, "")],
  "a missing comma": (line) => [line.replace(/,$/, "")],
  "a letter missing": inWord((word, at) => word.slice(0, at) + word.slice(at + 1)),
  "a letter too many": inWord((word, at) => `${word.slice(0, at + 1)}s${word.slice(at + 1)}`),
  "lower case": inWord((word) => word.toLowerCase()),
  "a value that starts with an indicator": (line, random) => [
    line.replace(/: (?=hunter2|aHVudGVy)/, `: ${"*!&#[{|>%@`'\"-?"[random(15)]}`),
  ],
  "a value on the next line": (line) => line.replace(/: (?="?(hunter2|aHVudGVy))/, ":\n").split("\n"),
};

/** Says what is wrong with the redaction of some lines, if anything. */
function fault(lines: Line[], lineEnd = "\n"): string | undefined {
  const typed = lines.map(({ text }) => text + lineEnd).join("");
  const { text, leftOut } = redact(typed);
  const leak = text.split("\n").find((line) => secretValue.test(line));
  if (leak) return `kept ${leak}`;
  let passed = 0;
  for (const line of lines.filter(({ other }) => other)) {
    passed = text.indexOf(line.text + lineEnd, passed);
    if (passed < 0) return `dropped ${line.text}`;
  }
  return (text !== typed) === leftOut.length > 0 ? undefined : "didn't tell";
}

const names = ["applied.yaml", "documents.yaml", "list.yaml", "managed-fields.yaml", "list.json", "secret.json"];

for (const name of names) {
  const lines = fixture(name);

  test(`${name} loses the values of its Secrets and no key`, () => {
    assert.equal(fault(lines), undefined);
    assert.equal(fault(lines, "\r\n"), undefined);
    const typed = lines.map(({ text }) => text).join("\n");
    const kept = new Set(redact(typed).text.split("\n"));
    const changed = lines.filter(({ text }) => !kept.has(text) && !secretValue.test(text) && !text.endsWith("|"));
    assert.deepEqual(changed, []);
  });

  test(`so it does with any one slip on any line of ${name}`, () => {
    const random = seeded(20_260_101);
    const faults = Object.entries(slips).flatMap(([slip, make]) =>
      lines.flatMap((line, at) => {
        // Moved out of the ConfigMap's text, this line can't be told from the ConfigMap's kind.
        if (line.other && line.text.includes("kind: Secret")) return [];
        const made = make(line.text, random).map((text) => ({ ...line, text }));
        const found = fault([...lines.slice(0, at), ...made, ...lines.slice(at + 1)]);
        return found
          ? [`${slip} at ${at + 1} (${made.map(({ text }) => text.slice(0, 40)).join("⏎")}): ${found.slice(0, 80)}`]
          : [];
      }),
    );
    assert.deepEqual(faults, []);
  });

  test(`so it does wherever ${name} is cut short`, () => {
    assert.deepEqual(
      lines.flatMap((_, at) => fault(lines.slice(0, at)) ?? []),
      [],
    );
  });
}

test("compact JSON leaks nothing for want of any one of its marks", () => {
  const json = JSON.stringify(
    JSON.parse(
      fixture("secret.json")
        .map(({ text }) => text)
        .join(""),
    ),
  );
  const leaks = [...json.matchAll(/[{}",:]/g)].flatMap(({ index }) => {
    const { text } = redact(json.slice(0, index) + json.slice(index + 1));
    return secretValue.test(text) ? [json.slice(Math.max(0, index - 20), index + 1)] : [];
  });
  assert.deepEqual(leaks, []);
});
