// Takes the values of Secrets out of a text before it is stored or shared.

import type { SyntaxNode } from "@lezer/common";
import { parser } from "@lezer/yaml";
import { documentsOf, type Range } from "./documents";

const mentionsSecret = /kind["']?\s*:\s*(?:[&!]\S+\s+)*["']?Secret(?:List)?\b/i;
const secretKind = /^Secret(List)?$/i;
const isAnotherKind = /^kind:\s*["']?(?!Secret\b|\w*List\b)\w/im;
const lastApplied = "kubectl.kubernetes.io/last-applied-configuration";
const valuesToNextKey =
  /(\b(?:data|stringData|last-applied-configuration)["']?\s*:)[^]*?(?=^(?:apiVersion|kind|metadata|type|immutable)\s*:|$(?![^]))/gm;

/** The text with every value of a Secret replaced by "". Everything else stays as it is. */
export function withoutSecrets(text: string): string {
  if (!mentionsSecret.test(text)) return text;
  return documentsOf(text)
    .map(({ from, to }) => text.slice(from, to))
    .map((document) => (mayHoldSecret(document) ? redact(document) : document))
    .join("");
}

function mayHoldSecret(document: string): boolean {
  if (!mentionsSecret.test(document)) return false;
  try {
    // Dumps mention the kind too, and are too large to parse as YAML for nothing.
    return hasSecret(JSON.parse(document));
  } catch {
    return true;
  }
}

function hasSecret(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  const isObject = ["data", "stringData", "metadata", "items"].some((key) => key in value);
  return (isObject && "kind" in value && secretKind.test(String(value.kind))) || Object.values(value).some(hasSecret);
}

function redact(document: string): string {
  const text = (node: Range) => document.slice(node.from, node.to);
  const word = (node?: SyntaxNode | null) => (node ? text(node).replace(/^(?:[&!]\S+\s+)*["']?|["']?\s*$/g, "") : "");
  const pairs = (mapping: SyntaxNode) =>
    new Map(mapping.getChildren("Pair").map((pair) => [word(pair.getChild("Key")), pair.lastChild]));

  const anchors = new Map<string, SyntaxNode | null>();
  const secrets: SyntaxNode[] = [];
  let broken = false as boolean;
  parser.parse(document).iterate({
    enter({ name, type, node }) {
      if (type.isError) broken = true;
      if (name === "Anchor") anchors.set(text(node).slice(1), node.parent);
      if (name.endsWith("Mapping") && secretKind.test(word(pairs(node).get("kind")))) secrets.push(node);
    },
  });
  // Half-typed text has no structure to trust, so more of it goes.
  if (broken && !isAnotherKind.test(document)) return document.replace(valuesToNextKey, "$1\n");

  const values = new Map<number, number>();
  const followed = new Set<string>();
  const collect = (node: SyntaxNode | null | undefined, secret: boolean): void => {
    if (!node || node.name === "Key") return;
    if (node.name === "Alias") {
      const visit = `${secret} ${text(node)}`;
      if (followed.has(visit)) return;
      followed.add(visit);
      collect(anchors.get(text(node).slice(1)), secret);
    } else if (node.name.endsWith("Literal")) {
      if (secret) values.set(node.from, node.from + text(node).trimEnd().length);
    } else {
      const key = node.name === "Pair" ? word(node.getChild("Key")) : "";
      const inside = secret || key === "data" || key === "stringData" || key === lastApplied;
      for (let child = node.firstChild; child; child = child.nextSibling) collect(child, inside);
    }
  };
  for (const secret of secrets) collect(secret, false);

  let result = "";
  let copied = 0;
  for (const [from, to] of [...values].sort(([a], [b]) => a - b)) {
    result += document.slice(copied, from) + '""';
    copied = to;
  }
  return result + document.slice(copied);
}
