// Takes the values of Secrets out of a text before it is stored or shared.
//
// In a Secret only what is known to be no value stays, so a misspelt or misplaced key leaks
// nothing. Outside a Secret nothing goes.

import { documentsOf, type Range } from "./documents";
import { outline, unquoted, type Entry } from "./outline";

export interface Redacted {
  text: string;
  /** For the user: a phrase for each Secret that lost values, such as "`password` of `login`". */
  leftOut: string[];
  /** What was replaced, in the order of the original text. */
  ranges: Range[];
}

const mayHoldSecret = /data|secre|opaque|kubernetes\.io\//i;
const topKeys = ["apiVersion", "kind", "metadata", "data", "stringData", "type", "immutable", "items"];
const metadataKeys = `name generateName namespace labels annotations uid resourceVersion generation creationTimestamp
  deletionTimestamp deletionGracePeriodSeconds finalizers ownerReferences managedFields selfLink clusterName`.split(
  /\s+/,
);
const secretType = /^(Opaque|(\w+\.)?kubernetes\.io\/[\w-]+|helm\.sh\/release\.v\d)$/;
const shortestCopy = '{"kind":"Secret","data":{}}'.length;
const base64 = /^(?:[\w+/]{4})+(?:[\w+/]{2}==|[\w+/]{3}=)?$/;
/** The envelope of a Secret in etcd, as Decode takes it: in base64, in hex, or escaped. */
const protobufSecret = /azhzAAoMCgJ2MRIGU2VjcmV0|6b3873000a0c0a027631120653656372|k8s.{0,24}v1.{0,8}Secret/i;

/** Replaces every value of a Secret by "". Everything else stays as it is. */
export function redact(text: string): Redacted {
  const result: Redacted = { text: "", leftOut: [], ranges: [] };
  let copied = 0;
  for (const { from: offset, to: end } of documentsOf(text)) {
    const document = text.slice(offset, end);
    if (!mayHoldSecret.test(document)) continue;
    const found = new Redaction(document, false);
    result.leftOut.push(...found.leftOut());
    for (const range of [...found.blanked.values()].sort((a, b) => a.from - b.from)) {
      const [from, to] = [offset + range.from, offset + range.to];
      if (from < copied) continue;
      result.text += `${text.slice(copied, from)}""`;
      result.ranges.push({ from, to });
      copied = to;
    }
  }
  meanings.clear();
  result.text += text.slice(copied);
  return result;
}

/** Where an offset of the original text is in the redacted one. */
export function offsetAfter({ ranges }: Redacted, offset: number): number {
  const before = ranges.filter(({ from }) => from < offset);
  return before.reduce((moved, { from, to }) => moved - (Math.min(to, offset) - from) + 2, offset);
}

/** Like redact, for what is typed into a view, which may also be protobuf. */
export function redactTyped(text: string): Redacted {
  const isEncoded = protobufSecret.test(text.slice(0, 200).replace(/\s/g, ""));
  return isEncoded
    ? { text: "", leftOut: ["an encoded Secret"], ranges: [{ from: 0, to: text.length }] }
    : redact(text);
}

/** Whether two words differ only by case and one slip of the fingers. */
function resembles(word: string, right: string): boolean {
  if (Math.abs(word.length - right.length) > 1) return false;
  const [a, b] = [word.toLowerCase(), right.toLowerCase()];
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const same = (skipA: number, skipB: number) => a.slice(at + skipA) === b.slice(at + skipB);
  return same(1, 1) || same(1, 0) || same(0, 1) || (a[at] === b[at + 1] && a[at + 1] === b[at] && same(2, 2));
}

const longestTopKey = Math.max(...topKeys.map((key) => key.length));
const meanings = new Map<string, string | undefined>();

/** The top-level key that an entry's was meant to be. */
function meant({ key, role }: Entry): string | undefined {
  if (role !== "pair" || key.length > longestTopKey + 1) return undefined;
  if (!meanings.has(key))
    meanings.set(
      key,
      topKeys.find((right) => resembles(key, right)),
    );
  return meanings.get(key);
}

const holdsValues = (entry: Entry) => ["data", "stringData"].includes(meant(entry) ?? "");
/** A ConfigMap's data may show a Secret's manifest, and is still the ConfigMap's. */
const isData = (entry?: Entry): boolean => entry !== undefined && (holdsValues(entry) || isData(entry.parent));
const named = (keys: Entry[], name: string) => keys.find((entry) => meant(entry) === name);
const isObject = ({ children }: Entry) => named(children, "kind") && named(children, "metadata");

/** Parts the keys of objects that run into each other, for want of a `---` or of an item's dash. */
function objectsIn(mapping: Entry): Entry[][] {
  const keys = mapping.children.filter((entry) => entry.role !== "item" || !isObject(entry));
  const lastKind = keys.findLastIndex((entry) => meant(entry) === "kind");
  const objects: Entry[][] = [];
  let current: Entry[] = [];
  let seen = new Set<string | undefined>();
  keys.forEach((entry, i) => {
    const key = meant(entry);
    const repeats = key !== undefined && seen.has(key) && entry.key !== current.at(-1)?.key;
    const separates = entry.role === "separator" && i < lastKind;
    if (separates || (repeats && (key === "apiVersion" || (seen.has("kind") && i <= lastKind)))) {
      objects.push(current);
      // kubectl prints data before kind.
      const previous = current.at(-1);
      const hasOwn = keys.slice(i, i + topKeys.length).some(holdsValues);
      const moves = key === "kind" && previous && holdsValues(previous) && !hasOwn;
      current = moves ? current.splice(-1) : [];
      seen = new Set(current.map(meant));
    }
    current.push(entry);
    seen.add(key);
  });
  return [...objects, current];
}

/** A whole document or an item of a List, as opposed to a part of another object. */
function standsAlone(mapping: Entry): boolean {
  const { parent, role } = mapping;
  if (!parent || meant(mapping) === "items") return true;
  return role === "item" && (meant(parent) === "items" || !parent.parent || (!parent.key && !parent.parent.parent));
}

class Redaction {
  readonly blanked = new Map<Entry, Range>();
  private readonly entries: Entry[];
  private readonly followed = new Set<Entry>();
  private readonly keysByName = new Map<string, Set<string>>();
  private readonly listsSecrets = new Map<Entry | undefined, boolean>();
  private anchors?: Map<string | undefined, Entry>;
  private name = "";

  constructor(
    private readonly document: string,
    isCopy: boolean,
  ) {
    this.entries = outline(document);
    for (const entry of this.entries) {
      if (entry.children.length > 0) this.redactMapping(entry);
      else if (!isCopy && entry.to - entry.from > shortestCopy && !isData(entry)) this.redactCopy(entry);
    }
  }

  leftOut(): string[] {
    return [...this.keysByName].map(([name, keys]) => `${[...keys].join(", ")} of ${name}`);
  }

  private textOf({ from, to }: Range): string {
    return this.document.slice(from, to);
  }

  private word(entry?: Entry): string {
    return entry ? unquoted(this.textOf(entry).replace(/^(?:[&!]\S+\s+)*/, "")) : "";
  }

  private redactMapping(mapping: Entry): void {
    const alone = standsAlone(mapping);
    if (!alone && (!mapping.children.some(holdsValues) || isData(mapping))) return;
    for (const keys of objectsIn(mapping)) {
      if (!this.isSecret(keys, mapping, alone)) continue;
      this.nameAfter(named(keys, "metadata"));
      // Another group's kind of that name, or a Secret inside another object, has fields that are no values.
      if (alone && !this.word(named(keys, "apiVersion")).includes(".")) this.redactSecret(keys, mapping);
      else for (const entry of keys.filter(holdsValues)) this.blankWithin(entry);
    }
  }

  private nameAfter(metadata?: Entry): void {
    const name = this.word(metadata?.children.find(({ key }) => key === "name"));
    this.name = /^[\w.-]+$/.test(name) ? `\`${name}\`` : "a Secret";
  }

  private isSecret(keys: Entry[], mapping: Entry, alone: boolean): boolean {
    const [kind, apiVersion] = [this.word(named(keys, "kind")), this.word(named(keys, "apiVersion"))];
    if (named(keys, "items") && !keys.some(holdsValues)) return false;
    if (resembles(kind, "Secret")) return keys.some((entry) => !["kind", undefined].includes(meant(entry)));
    if (apiVersion.includes(".") || resembles(kind, "ConfigMap") || !(alone || apiVersion === "v1")) return false;

    // The kind is missing or half typed, so the rest must tell.
    const data = keys.filter(holdsValues).flatMap(({ children }) => children.map((entry) => this.word(entry)));
    return (
      this.isSecretList(mapping.parent?.parent) ||
      named(keys, "stringData") !== undefined ||
      secretType.test(this.word(named(keys, "type"))) ||
      data.includes("Secret") ||
      ("secret".startsWith(kind.toLowerCase()) &&
        data.some((value) => value.length >= 8) &&
        data.every((value) => base64.test(value)))
    );
  }

  private isSecretList(list?: Entry): boolean {
    if (!this.listsSecrets.has(list))
      this.listsSecrets.set(list, resembles(this.word(named(list?.children ?? [], "kind")), "SecretList"));
    return this.listsSecrets.get(list) === true;
  }

  private redactSecret(keys: Entry[], mapping: Entry): void {
    const first = keys.findIndex(meant);
    const types = keys.filter((entry) => meant(entry) === "type");
    const type = types.find((entry) => secretType.test(this.word(entry))) ?? types.at(-1);
    for (const [i, entry] of keys.entries()) {
      const key = meant(entry);
      if (key === "metadata") this.redactMetadata(entry);
      else if (holdsValues(entry)) this.blankWithin(entry);
      else if (key && (key !== "type" || entry === type)) entry.children.forEach((child) => this.blank(child));
      // What comes before the Secret and has no key, such as a shell's prompt, isn't part of it.
      else if (entry.role !== "comment" && (entry.key || i > first)) this.blank(entry);
    }
    for (const stray of this.straysOf(keys, mapping)) this.blank(stray);
  }

  private redactMetadata(metadata: Entry): void {
    const unseen = new Set(metadataKeys);
    for (const entry of metadata.children) {
      const known = [...unseen].find((right) => resembles(entry.key, right));
      if (known) unseen.delete(known);
      if (known) entry.children.filter(holdsValues).forEach((child) => child.children.forEach((v) => this.blank(v)));
      else if (entry.role !== "comment") this.blank(entry);
    }
  }

  /** The lines of a List's item that were indented too little, and so count as the List's own. */
  private straysOf(keys: Entry[], item: Entry): Entry[] {
    const after = (siblings: Entry[], at: number) => {
      let [low, high] = [0, siblings.length];
      while (low < high) {
        const middle = (low + high) >> 1;
        if ((siblings[middle]?.start ?? 0) > at) high = middle;
        else low = middle + 1;
      }
      return low;
    };
    const around: Entry[][] = [];
    for (let outer = item.parent; outer; outer = outer.parent) around.push(outer.children);
    const from = keys[0]?.start ?? 0;
    const nextObject = item.children[after(item.children, keys.at(-1)?.start ?? 0)]?.start ?? Infinity;
    const endsItem = (entry: Entry) =>
      entry.role === "item" || (meant(entry) && !holdsValues(entry) && meant(entry) !== "type");
    const found: Entry[] = [];
    let to = nextObject;
    for (const siblings of around) {
      for (let i = after(siblings, from), entry; (entry = siblings[i]) && entry.start < to; i++) {
        if (!endsItem(entry)) found.push(entry);
        else if (entry.start > (keys.at(-1)?.start ?? 0)) to = entry.start;
      }
    }
    return found.filter((entry) => entry.start < to && entry.role !== "comment" && !secretType.test(this.word(entry)));
  }

  /** The last-applied annotation, and those of some other tools, repeat the whole object as one string. */
  private redactCopy(entry: Entry): void {
    const json = /\{\s*\\?"[^]*/.exec(this.textOf(entry))?.[0].replaceAll('\\"', '"');
    if (!json || !/secre|opaque/i.test(json) || new Redaction(json, true).blanked.size === 0) return;
    this.nameAfter(entry.parent?.parent);
    this.blank(entry);
  }

  private blankWithin(section: Entry): void {
    if (section.children.length === 0) this.blank(section);
    for (const entry of section.children) this.blank(entry);
  }

  private blank(first: Entry): void {
    const pending = [first];
    for (let entry; (entry = pending.pop());) {
      if (this.followed.has(entry)) continue;
      this.followed.add(entry);
      const value = this.textOf(entry);
      const target = value.startsWith("*") ? this.anchored(value.slice(1)) : undefined;
      for (const inner of target ? [target] : entry.children) pending.push(inner);
      // The next object's first line may have slipped in here.
      if (target || (meant(entry) === "apiVersion" && /^([\w.-]+\/)?v\d\w*$/.test(this.word(entry)))) continue;

      const anchor = /^&(\S+)\s*/.exec(value);
      const kept = anchor && this.anchored(anchor[1]) === entry && this.document.includes(`*${anchor[1]}`);
      const isKey = /^[\w.:/<-]*$/.test(entry.key);
      const range = { from: isKey ? entry.from + (kept ? anchor[0].length : 0) : entry.start, to: entry.to };
      if (/^(""|''|\{\}|\[\]|null|)$/.test(this.textOf(range))) continue;
      this.blanked.set(entry, range);
      const keys = this.keysByName.get(this.name) ?? new Set();
      this.keysByName.set(this.name, keys.add(isKey && entry.key ? `\`${entry.key.replace(/.*\//, "")}\`` : "a line"));
    }
  }

  /** An anchor with nothing after it is a value that starts with an ampersand. */
  private anchored(name?: string): Entry | undefined {
    const hasContent = (entry: Entry) => entry.children.length > 0 || /\s/.test(this.textOf(entry));
    this.anchors ??= new Map(
      this.entries
        .filter((entry) => this.document[entry.from] === "&" && hasContent(entry))
        .map((entry) => [/^&(\S+)/.exec(this.textOf(entry))?.[1], entry]),
    );
    return this.anchors.get(name);
  }
}
