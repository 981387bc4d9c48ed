// Where Enter puts the cursor in block-style YAML. The grammar can't tell: `spec:` alone is complete.

import { indentService } from "@codemirror/language";

const step = 2;
const opensBlock = /:(\s+[&!]\S+)*(\s+[|>][-+\d]*)?\s*(\s#.*)?$/;

export const indentation = indentService.of((context, position) => {
  if (context.simulatedBreak !== position) return undefined;
  const before = context.lineAt(position, -1).text;
  // JSON and flow style have brackets, which the grammar does follow.
  if (/[{[,]\s*$/.test(before)) return undefined;
  const [lead = "", spaces = ""] = /^( *)(?:- +)*/.exec(before) ?? [];
  if (before.startsWith("#", lead.length)) return spaces.length;
  if (opensBlock.test(before)) return lead.length + step;
  return /:\s/.test(before) ? lead.length : spaces.length;
});
