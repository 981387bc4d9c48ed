// Generated from the Go types by `go test ./app/internal/host -update`. Don't edit.

export const liveFile = "(cluster)";

export const benchKey = "workbench ";

/** The name of each part of the workbench. */
export const benchParts = {
  definition: "definition",
  object: "object",
  old: "older version",
  subresource: "subresource",
  at: "scope",
  expression: "expression",
};

export type Action =
  | "typeParam"
  | "chooseParam"
  | "setValue"
  | "toggle"
  | "openDialog"
  | "closeDialog"
  | "focus"
  | "dismiss"
  | "undo"
  | "copy"
  | "openFile"
  | "showFile"
  | "closeFile"
  | "closeAllFiles"
  | "setLive"
  | "showOtherLive"
  | "openOtherFiles"
  | "takeAsApplied"
  | "goTo"
  | "fix"
  | "openExample"
  | "closeFolder"
  | "addFile"
  | "revertFile"
  | "downloadPatch"
  | "saveIntoFolder"
  | "retryBuilders"
  | "inspectUnit"
  | "takeUnitAsApplied"
  | "setBenchPane"
  | "fillBench"
  | "tryInBench"
  | "openInBench"
  | "takeFiles"
  | "loadText"
  | "loadPasted"
  | "moveToSources"
  | "loadExample"
  | "removeSource"
  | "useSource"
  | "chooseCluster"
  | "chooseRelease"
  | "choosePack"
  | "keepPack"
  | "changeSetting"
  | "loadRules"
  | "keepSecrets"
  | "forgetEverything"
  | "share";

/** The questions that the scripts ask or read, each with its answer. */
export interface Questions {
  Load: [Partial<Load>, Source];
  Use: [Partial<Use>, unknown];
  Write: [Partial<Write>, unknown];
  Complete: [Partial<Complete>, Completion[]];
  Hover: [Partial<Hover>, Field];
  Review: [Partial<Review>, Report];
  FindSecrets: [Partial<FindSecrets>, SecretsFound];
  Extract: [Partial<unknown>, Extracted[][]];
  TryVersions: [Partial<TryVersions>, Trial];
  Layout: [Partial<Layout>, Placement];
  WriteFolder: [Partial<WriteFolder>, FolderWritten];
  Advance: [Partial<Advance>, Advanced];
  ReviewFolder: [Partial<ReviewFolder>, FolderReport];
  ShowUnit: [Partial<ShowUnit>, UnitDetail];
  CompleteInFolder: [Partial<CompleteInFolder>, Completion[]];
  HoverInFolder: [Partial<HoverInFolder>, Field];
  ReviewBench: [Partial<ReviewBench>, BenchReport];
  CompleteInBench: [Partial<CompleteInBench>, BenchCompletions];
  HoverInBench: [Partial<HoverInBench>, Field];
  BenchOf: [Partial<BenchOf>, Bench];
}

export interface Advance {
  timedOut: boolean;
  outOfMemory: boolean;
  crash: string;
}

export interface Advanced {
  missing: string[] | null;
  message: string;
  starts: boolean;
  timeLimit: number;
}

export interface Arrow {
  Line: string;
  Head: string;
  Label: Box;
}

export interface Bench {
  definition: string;
  object: string;
  old: string;
  subresource: string;
}

export interface BenchCompletions {
  Completions: Completion[] | null;
  InExpression: boolean;
}

export interface BenchOf {
  cursor: Place;
}

export interface BenchReport {
  Problems: Problem[] | null;
  Definitions: Object[] | null;
  Object: Object | null;
  Notes: string[] | null;
  Sets: RuleSet[] | null;
  Scopes: string[] | null;
  DefaultScope: string;
}

export interface BenchRule {
  Place: Place;
  Label: string;
  Scope: string;
  Expression: string;
  Message: string;
  Result: string;
  IsAbsent: boolean;
  Evaluations: Evaluation[] | null;
  Runs: number;
  Cost: number;
  HighestCost: number;
  Estimate: Estimate | null;
  Limits: PlacedLimit[] | null;
}

export interface BenchTrial {
  at: string;
  expression: string;
}

export interface Box {
  X: number;
  Y: number;
  Width: number;
  Height: number;
}

export interface BuiltLine {
  Text: string;
  Origin: Place;
  Severity?: string;
}

export interface Carried {
  what: string;
  detail: string;
}

export interface Complete {
  cursor: Place;
}

export interface CompleteInBench {
  definition: string;
  object: string;
  old: string;
  subresource: string;
  at: string;
  expression: string;
  cursor: Place;
}

export interface CompleteInFolder {
  cursor: Place;
}

export interface Completion {
  label: string;
  insert: string;
  detail?: string;
  info?: string;
}

export interface DiffLine {
  text: string;
  change?: string;
  was?: string;
}

export interface Edge {
  from: number;
  to: number;
  label?: string;
  weak?: boolean;
}

export interface Edit {
  line: number;
  column: number;
  endLine?: number;
  endColumn?: number;
  text: string;
}

export interface Editor {
  version: number;
  files: string[];
  empty: boolean;
  liveEmpty: boolean;
  cursor: Place;
  withheld: Withheld[];
  held: string[];
  otherFiles: number;
  otherLive: string[];
}

export interface Estimate {
  Failure: string;
  Cost: number;
  Times: number;
  MessageCost: number;
  IsTooHigh: boolean;
  CostWithLimits: number;
}

export interface Evaluation {
  Field: string;
  Result: string;
  Text: string;
  Cost: number;
}

export interface Extracted {
  name: string;
  text: string;
}

export interface Fact {
  name: string;
  value: string;
  note?: string;
}

export interface Field {
  name: string;
  path: string;
  type: string;
  required?: boolean;
  deprecated?: boolean;
  description?: string;
  enum?: string[];
  default?: string;
  constraints?: Fact[];
  rules?: Rule[];
  definition?: string;
  recursive?: boolean;
  boilerplate?: boolean;
  since?: string;
  releases?: string;
  changes?: string[];
  hasFields?: boolean;
  fields?: Field[];
}

export interface FieldChange {
  field: string;
  change: string;
  before?: string;
  after?: string;
  lines?: DiffLine[];
  line?: number;
  file?: string;
}

export interface FieldOwners {
  before: string[] | null;
  after: string[] | null;
  fields: string[] | null;
}

export interface FileRow {
  Path: string;
  Label: string;
  Depth?: number;
  Toggle?: string;
  Open?: boolean;
  Unused?: boolean;
  Errors?: number;
  Warnings?: number;
}

export interface FindSecrets {
  text: string;
}

export interface Fix {
  title: string;
  edits: Edit[] | null;
  safe: boolean;
}

export interface Folder {
  name: string;
  opening: string;
  file: string;
  readOnly: string;
  edited: string[];
  canSave: boolean;
  builders: Task;
}

export interface FolderReport {
  Objects: number;
  Rejected: number;
  Unchecked: number;
  Errors: number;
  Warnings: number;
  Notes: number;
  Silenced: number;
  Pending: number;
  Unfollowed: number;
  Built: number;
  CanGoOn: boolean;
  Builds: number;
  Release: string;
  IsReleaseOfFolder: boolean;
  File: string;
  Unit: string;
  Skipped: string;
  UsedBy: number;
  IsUnused: boolean;
  Units: UnitRow[] | null;
  UnitCount: number;
  Tree: FileRow[] | null;
  Problems: Problem[] | null;
}

export interface FolderWritten {
  outdates: boolean;
}

export interface GVK {
  group: string;
  version: string;
  kind: string;
}

export interface Graph {
  nodes: Node[] | null;
  edges?: Edge[];
  omitted?: number;
}

export interface HeldDocument {
  name?: string;
  line: number;
  lines: number;
}

export interface Hover {
  cursor: Place;
}

export interface HoverInBench {
  definition: string;
  object: string;
  old: string;
  subresource: string;
  cursor: Place;
}

export interface HoverInFolder {
  cursor: Place;
}

export interface Kept {
  state: string;
  percent: number;
  problem: string;
  offered: number;
  projects: string[];
}

export interface Layout {
  Graph: Graph;
  Nodes: Box[] | null;
  Labels: Box[] | null;
  Name: string;
  Room: number;
  WindowWidth: number;
}

export interface Load {
  id: string;
  name: string;
  cluster?: string;
  again?: boolean;
}

export interface Loading {
  source: string;
  checking: boolean;
  percent: number;
}

export interface Node {
  label: string;
  caption?: string;
  note?: string;
  names?: string;
  state?: string;
  unit?: string;
  kind?: GVK;
  place?: Place;
}

export interface Notice {
  id: number;
  text: string;
  failure: boolean;
  undoable: boolean;
}

export interface Object {
  file: string;
  line: number;
  endLine: number;
  apiVersion: string;
  kind: string;
  name: string;
  namespace?: string;
  group: string;
  version: string;
  resource?: string;
  namespaced: boolean;
  url?: string;
  release?: string;
  verdict?: string;
  checkedBy?: string;
  action?: string;
  pack?: Pack;
  builtBy?: string;
  builtWith?: string;
  unit?: string;
  basis?: string;
  unknowable?: string;
  problems: Problem[] | null;
  metadata?: unknown;
  stored?: unknown;
  difference?: DiffLine[];
  trace?: Step[];
  plan?: ObjectPlan;
}

export interface ObjectPlan {
  changes: FieldChange[] | null;
  owners?: FieldOwners[];
  note?: string;
  ownersNote?: string;
}

export interface Pack {
  name: string;
  title: string;
  version: string;
  used: boolean;
  chosenOver?: string[];
  passesOn?: string[];
}

export interface Place {
  file: string;
  line: number;
  column: number;
}

export interface PlacedLimit {
  Field: string;
  Keyword: string;
  Written: number | null;
  Suggested: number;
  Place: Place;
}

export interface Placement {
  Graph: Graph;
  Width: number;
  Height: number;
  Nodes: Box[] | null;
  Edges: Arrow[] | null;
}

export interface Problem {
  file: string;
  line: number;
  column: number;
  endLine?: number;
  endColumn?: number;
  severity: string;
  code: string;
  field?: string;
  path?: string;
  message: string;
  serverMessage?: string;
  by?: string;
  release?: string;
  related?: Related[];
  pack?: string;
  fixes?: Fix[];
}

export interface Related {
  file: string;
  line: number;
  column: number;
  endLine?: number;
  endColumn?: number;
  message: string;
}

export interface Report {
  Objects: number;
  Rejected: number;
  Unchecked: number;
  Errors: number;
  Warnings: number;
  Notes: number;
  ReferenceWarnings: number;
  LiveObjects: number;
  Checked: number;
  Nearby: Object[] | null;
  First: number;
  Selected: number;
  IsBlank: boolean;
  Problems: Problem[] | null;
  Dump: string;
  Packs: string[] | null;
  SchemaOnly: boolean;
}

export interface Review {
  Cursor: Place;
}

export interface ReviewBench {
  definition: string;
  object: string;
  old: string;
  subresource: string;
}

export interface ReviewFolder {
  File: string;
  Unit: string;
  Toggled: string[] | null;
  Filter: string;
  MostUnits: number;
}

export interface Rule {
  rule: string;
  message?: string;
  optionalOldSelf?: boolean;
}

export interface RuleSet {
  Title: string;
  IsPolicy: boolean;
  Notes: string[] | null;
  Rules: BenchRule[] | null;
  Estimate: number;
  Cost: number;
}

export interface SecretsFound {
  held?: HeldDocument[];
  rest: string;
}

export interface Settings {
  release: string;
  gates: string;
  applyMode: string;
  manager: string;
  forceConflicts: boolean;
  keepSecrets: boolean;
  packs: string;
  keptPacks: string;
}

export interface Share {
  link: string;
  carries: Carried[];
  held: string[];
  withSecrets: boolean;
  needs: string[];
}

export interface ShowUnit {
  Unit: string;
  Object: string;
  File: string;
  MostLines: number;
  WithText: boolean;
}

export interface Source {
  id: string;
  name: string;
  holds: string[] | null;
  notes?: string[];
  clusters?: string[];
  cluster?: string;
  mixed?: number[];
  isDump?: boolean;
  damaged?: boolean;
  unused?: boolean;
}

export interface SourceState {
  key: string;
  name: string;
  aside: boolean;
  purpose?: string;
  builtIn?: boolean;
  loaded?: string;
  problem?: string;
  trimmed?: string[];
  description?: Source;
}

export interface Span {
  line: number;
  column: number;
  endLine?: number;
  endColumn?: number;
}

export interface State {
  release: string;
  gates: string;
  applyMode: string;
  manager: string;
  forceConflicts: boolean;
  keepSecrets: boolean;
  packs: string;
  keptPacks: string;
  hash: string;
  generation: number;
  sources: SourceState[];
  loading: Loading;
  editor: Editor;
  folder: Folder;
  rules: Task;
  offline: Task;
  kept: Kept;
  showsOnlyPacks: boolean;
  storageProblem: string;
  notices: Notice[];
  undoHistory: Notice[];
  share: Share;
  windowWidth: number;
  values: Record<string, string>;
  sets: Record<string, string[]>;
}

export interface Step {
  title: string;
  func?: string;
  text?: string;
  facts?: Fact[];
  data?: string;
  failure?: string;
  diagram?: Graph;
}

export interface Task {
  state: string;
  percent: number;
  problem: string;
}

export interface Trial {
  Choices: string[] | null;
  PassesOn: string[] | null;
  Unfinished: boolean;
  Unread: number;
}

export interface TryVersions {
  Cursor: Place;
  OnlyChoices: boolean;
}

export interface UnitDetail {
  Name: string;
  Label: string;
  Builder?: string;
  Verdict?: string;
  Objects?: number;
  Problems: Problem[] | null;
  Values: string[] | null;
  IsDrawn: boolean;
  Nearby: UnitObject[] | null;
  Chosen: UnitObject;
  Lines: BuiltLine[] | null;
  LineCount: number;
  Text: string;
}

export interface UnitObject {
  ID: string;
  Kind: string;
  Name: string;
  Verdict: string;
  Source: Place;
  Cursor: Place;
}

export interface UnitRow {
  Name: string;
  Label: string;
  Builder?: string;
  Verdict?: string;
  Objects?: number;
}

export interface Use {
  release: string;
  gates?: string;
  sources: string[] | null;
  pins?: string;
  aside?: string[];
}

export interface Withheld {
  file: string;
  line: number;
  reason: string;
}

export interface Write {
  names: string[] | null;
  live?: string;
  applyMode?: string;
  manager?: string;
  forceConflicts?: boolean;
}

export interface WriteFolder {
  opens: boolean;
  paths: string[] | null;
  removed: string[] | null;
  unreadable: Record<string, string> | null;
}
