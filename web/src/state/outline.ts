// The keys and values of a YAML or JSON document, and where they stand. A parser gives up on
// half-typed text, which is stored too. This reads any text, and a slip disturbs only its own line.

import type { Range } from "./documents";

/** A key with its value, an item of a list, or a line that is neither. The range is that of the value. */
export interface Entry extends Range {
  /** Unquoted, and empty where there is none. */
  key: string;
  /** Where the key begins. */
  start: number;
  role: "pair" | "item" | "comment" | "separator";
  /** Of its key. An item counts half a column more than its dash, which puts it inside the list's key. */
  column: number;
  parent?: Entry;
  children: Entry[];
}

const quoted = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\n]*(?:''[^'\n]*)*'`;
const keyAndColon = new RegExp(String.raw`^(?:(${quoted})\s*:|(?![{[])(.*?):(?=\s|$))\s*`);
const knownKeyWithoutColon = /^"?(apiVersion|kind|metadata|data|stringData)"?(?:[:=]\s*|\s+|$)/;
const quotedValue = new RegExp(String.raw`^(?:${quoted})(?=\s*,?\s*$|\s+# )`);
const anchorsAndTags = /^(?:[&!]\S*(?:\s+|$))*/;
const blockHeader = /(?:^|\s)[|>][-+\d]{0,2}(?:\s+#.*)?$/;
const commentedOutValue = /^(#+\s*([\w.-]+):\s+)\S+$/;
const severalPairs = /^"\w+":\s*"[^"]*",\s*"/;
const onlyDashes = /^[-–—]{2,}$/;
// A quote that no punctuation follows has lost its partner, and is read as a plain word.
const flowToken = new RegExp(
  String.raw`(?:${quoted})(?=\s*(?:[:,\]}"#]|$))|#.*|[:,[\]{}]|["'][^:,[\]{}\n]*|(?:[^:,[\]{}\s]|:(?=[^\s"'\\[{,}]))(?:[^:,[\]{}\n]|:(?=[^\s"'\\[{,}]))*`,
  "g",
);

/** Bounds the work on a text that is nested without end. */
const deepest = 256;

export const unquoted = (word: string): string => word.replace(/^\\?["']|(?:\\?["'])?,?$/g, "");

/** Every entry in the order of the text. The first is the document itself. */
export function outline(text: string): Entry[] {
  return new Reader(text).read();
}

interface Line extends Range {
  column: number;
  text: string;
}

class Reader {
  private readonly root: Entry = { key: "", start: 0, from: 0, to: 0, role: "item", column: -1, children: [] };
  private readonly entries = [this.root];
  /** The entries that may take children, outermost first. */
  private open = [this.root];
  /** What was open before each of those. */
  private readonly openBefore = new Map<Entry, Entry[]>();
  private next = 0;
  private bracketsFailed = false;

  constructor(private readonly text: string) {}

  read(): Entry[] {
    this.next = /^\ufeff?(?:---(?=\s|$))?/.exec(this.text)?.[0].length ?? 0;
    for (let line; (line = this.lineFrom(this.next));) {
      this.next = line.to;
      this.readLine(line);
    }
    return this.entries;
  }

  /** The first line from an offset that isn't blank, without the space around it. */
  private lineFrom(offset: number): Line | undefined {
    let column = 0;
    for (let char; (char = this.text[offset]) !== undefined && char.trim() === ""; offset++) {
      column = char === "\n" ? 0 : column + (char === "\t" ? 2 : 1);
    }
    const text = this.restOfLine(offset);
    return text ? { from: offset, to: offset + text.length, column, text } : undefined;
  }

  private restOfLine(offset: number): string {
    const end = this.text.indexOf("\n", offset);
    return this.text.slice(offset, end < 0 ? undefined : end).trimEnd();
  }

  private readLine(line: Line): void {
    const entry = (role: Entry["role"], skip: number, key = "", valueAt = skip): Entry => {
      const [start, from] = [line.from + skip, line.from + valueAt];
      return { key, start, from, to: from, role, column: line.column + skip, children: [] };
    };
    if (onlyDashes.test(line.text)) return this.add(entry("separator", 0), this.root);
    if (/^[\]},\s]+$/.test(line.text)) return;
    if (line.text.startsWith("#")) {
      const [, before, key] = commentedOutValue.exec(line.text) ?? [];
      if (before) this.add({ ...entry("comment", 0, key, before.length), to: line.to }, this.open.at(-1));
      return;
    }

    if (severalPairs.test(line.text)) return this.readTokens(this.open.at(-1) ?? this.root, line.from, line.to);

    const skip = /^(?:-(?:\s+|$))*/.exec(line.text)?.[0].length ?? 0;
    const rest = line.text.slice(skip);
    const [head = "", ...spellings] = keyAndColon.exec(rest) ?? knownKeyWithoutColon.exec(rest) ?? [];
    const value = entry("pair", skip, unquoted(spellings.join("")), skip + head.length);
    if (skip > 0 && (head || /^(&\S+)?$/.test(rest))) {
      const item = { ...entry("item", skip), start: line.from, column: line.column + 0.5 };
      if (!head) item.to = line.to;
      this.place(item, true);
      if (!head) return;
    } else if (skip > 0) {
      value.column = line.column + 0.5;
    }
    this.readValue(value, rest.slice(head.length), line);
  }

  private readValue(entry: Entry, written: string, line: Line): void {
    const properties = anchorsAndTags.exec(written)?.[0] ?? "";
    const content = written.slice(properties.length);
    if (/^[{[]/.test(content)) return this.readFlow(entry, entry.from + properties.length, line);

    const isEmpty = /^(?:#(?:\s.*)?)?$/.test(content);
    // A # that no space follows is likelier part of a password than the start of a comment.
    const own = isEmpty ? "" : (quotedValue.exec(content)?.[0] ?? content.replace(/\s#\s.*/, ""));
    entry.to = entry.from + (properties + own).trimEnd().length;
    this.place(entry, entry.key !== "" && (isEmpty || content.startsWith("#")));
    if (isEmpty || content.startsWith("#")) return;

    const isBlock = blockHeader.test(content);
    const inQuotes = /^["']/.test(content) && !quotedValue.test(content);
    let least = Math.floor(entry.column) + 1;
    for (let more, first = true; (more = this.lineFrom(this.next)) && more.column >= least; first = false) {
      if (isBlock && first) least = more.column;
      if (!isBlock && !inQuotes && (keyAndColon.test(more.text) || /^[-#{}[\]]/.test(more.text))) break;
      this.next = entry.to = more.to;
    }
  }

  /** Only an entry that opens something closes others, so a value that is out of line breaks nothing. */
  private place(entry: Entry, opens: boolean): void {
    let depth = this.open.findLastIndex(({ column }) => column < entry.column);
    const parent = this.open[depth] ?? this.root;
    // Back at the column of earlier keys: the parent was out of line, and belongs among those.
    if (entry.column < (parent.children[0]?.column ?? 0)) {
      const before = this.openBefore.get(parent) ?? [];
      const home = before.findLastIndex(({ children }) => children[0]?.column === entry.column);
      if (home >= depth && parent.parent?.children.at(-1) === parent) {
        parent.parent.children.pop();
        parent.parent = before[home];
        parent.parent?.children.push(parent);
        [this.open, depth] = [before.slice(0, home + 1), home];
      }
    }
    this.add(entry, this.open[depth]);
    if (!opens) return;
    this.openBefore.set(entry, this.open);
    this.open = [...this.open.slice(0, Math.min(depth + 1, deepest)), entry];
  }

  private add(entry: Entry, parent = this.root): void {
    entry.parent = parent;
    parent.children.push(entry);
    this.entries.push(entry);
  }

  /** Brackets that don't close where they should are left to the indentation, from the next line on. */
  private readFlow(entry: Entry, from: number, line: Line): void {
    const end = this.closing(from, line.column, entry.key !== "" || this.bracketsFailed);
    this.bracketsFailed ||= end === undefined;
    if (entry.key === "") entry.role = "item";
    this.place(entry, end === undefined);
    const tail = this.restOfLine(end ?? from);
    this.next = (end ?? from) + tail.length;
    if (end !== undefined || tail.length > 1) entry.to = end && /^\s*(,|#\s.*)?$/.test(tail) ? end : this.next;
    this.readTokens(entry, from + 1, this.next);
  }

  private closing(from: number, column: number, indented: boolean): number | undefined {
    let depth = 0;
    flowToken.lastIndex = from;
    for (let token, passed = from; (token = flowToken.exec(this.text)); passed = flowToken.lastIndex) {
      const startsLine = token.index > passed && this.text.slice(passed, token.index).includes("\n");
      const at = startsLine ? (this.lineFrom(passed)?.column ?? 0) : undefined;
      if (token[0] === "}" || token[0] === "]") {
        if (--depth === 0) return (at ?? column) === column ? flowToken.lastIndex : undefined;
      } else if (indented && (at ?? Infinity) <= column) {
        return undefined;
      } else if (token[0] === "{" || token[0] === "[") {
        depth++;
      }
    }
    return undefined;
  }

  private readTokens(outermost: Entry, from: number, to: number): void {
    let parent = outermost;
    let depth = 1;
    let last: Entry | undefined;
    const begin = (role: Entry["role"], at: number, within?: Entry): Entry => {
      const entry: Entry = { key: "", start: at, from: at, to: at, role, column: Infinity, children: [] };
      this.add(entry, within);
      return entry;
    };
    flowToken.lastIndex = from;
    for (let token; (token = flowToken.exec(this.text)) && token.index < to;) {
      const [word, at] = [token[0].trimEnd(), token.index];
      const awaited = last?.key && last.from === last.to ? last : undefined;
      if (word === ":") {
        if (last && !last.key)
          Object.assign(last, { key: unquoted(this.text.slice(last.from, last.to)), from: last.to });
      } else if (word === "{" || word === "[") {
        if (depth >= deepest) continue;
        // Past the outermost bracket, another one begins the next value of a stream.
        parent = awaited ?? begin("item", at, depth === 0 ? outermost.parent : parent);
        if (depth++ === 0) outermost = parent;
        [parent.from, parent.to, last] = [at, to, undefined];
      } else if (word === "}" || word === "]") {
        if (parent !== outermost) [parent.to, parent] = [at + 1, parent.parent ?? outermost];
        [depth, last] = [Math.max(depth - 1, 0), undefined];
      } else if (word === ",") {
        last = undefined;
      } else if (!word.startsWith("# ")) {
        last = Object.assign(awaited ?? begin("pair", at, parent), { from: at, to: at + word.length });
      }
    }
  }
}
