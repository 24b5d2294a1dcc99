// The data of a page, as `src/` writes it.

/** Indexes `KINDS`. */
type Kind = number;

interface Region {
  name: string;
  short: string;
  kind: Kind;
  file: string;
  line: number;
  throttled: boolean;
}

interface Metric {
  key: string;
  name: string;
  unit: string;
  depth: number;
  /** False for a minimum or maximum. */
  additive: boolean;
  /** The call paths with a value, and their values. */
  nodes: number[];
  inclusive: number[];
  exclusive: number[];
  /** By call path, a value per location. Absent rows were cut, or are zero. */
  inclusiveRows: Record<number, number[]>;
  exclusiveRows: Record<number, number[]>;
}

interface Place {
  process: number;
  name: string;
}

/** The call tree of a profile, or of the analysis of a trace. */
interface TreeData {
  title: string;
  /** -1 for a root. A parent comes before its children. */
  parents: number[];
  regions: number[];
  /** By call path: its parameters, and the file and line of its call. */
  parameters: Record<number, string>;
  sites: Record<number, [string, number]>;
  processes: string[];
  locations: Place[];
  metrics: Metric[];
}

interface Traffic {
  processes: string[];
  /** How many processes share a row or a column. */
  block: number;
  /** Sender, receiver, messages, bytes. */
  cells: [number, number, number, number][];
}

interface SourceFile {
  path: string;
  changed: boolean;
  lines: Record<number, string>;
}

interface LaneData extends Place {
  /** Pairs of a length and a code: three times the path, plus 1 to open a block or 2 to go on. */
  stretches: number[];
  /** Calls shorter than this may be merged into blocks. */
  resolution: number;
}

interface IntervalData {
  total: number;
  /** Start, length, lane, kind, other lane; by start. */
  kept: [number, number, number, number, number | null][];
  /** By lane: the percentage of each equal part of the window that the others cover. */
  rest: Record<number, number[]>;
}

/** Times are nanoseconds since `from`, which is in seconds. */
interface TimelineData {
  from: number;
  length: number;
  omittedLanes: number;
  processes: string[];
  lanes: LaneData[];
  /** Parent, region, kind. Path 0 stands for nothing. */
  paths: [number, number, Kind][];
  waitNames: Record<number, string>;
  waits: IntervalData;
  critical: IntervalData;
  totalMessages: number;
  /** Sent, received, sender, receiver, bytes, tag. */
  messages: [number, number, number, number, number, number][];
}

interface Site {
  /** In the profile's tree. */
  call_path: number;
  path: string[];
  /** The function that starts at the line, if that is not the site itself. */
  caller: string | null;
  file: string | null;
  line: number | null;
}

interface Finding {
  title: string;
  seconds: number;
  share: number;
  why: string;
  advice: string;
  /** The unique name of a metric that shows it better than time does. */
  metric: string | null;
  /** Its longest wait, in seconds since the start of the trace. */
  moment: [number, number] | null;
  site: Site;
  cause: Site | null;
}

interface TopFunction {
  name: string;
  call_path: number;
  exclusive: { sum: number; min: number; mean: number; max: number; max_rank: number };
}

interface Unfinished {
  why: string;
  /** Who, the ending that met it, its calls by full and short name, and the seconds in the last. */
  places: [string, string | null, [string, string][], number][];
}

interface Overview {
  unfinished: Unfinished | null;
  split: [Kind, number][];
  /** Name, value, meaning. */
  efficiencies: [string, number, string][];
  findings: Finding[];
  withoutFindings: string;
  /** Each with its share of the time. */
  functions: [TopFunction, number][];
  trust: string[];
}

interface Run {
  overview: Overview;
  regions: Region[];
  trees: TreeData[];
  traffic: Traffic | null;
  sources: SourceFile[];
  timeline: TimelineData | null;
}

interface Column {
  title: string;
  unit: string;
  /** Whether it is a gain or a loss. */
  signed: boolean;
}

interface Comparison {
  figures: { quantity: Column; value: number; remark: string }[];
  /** Cores, speed-up, ideal speed-up. */
  curve: [number, number, number][];
  notes: string[];
  /** Parent, name, short name. */
  paths: [number | null, string, string][];
  title: string;
  remark: string;
  columns: Column[];
  /** A path, and a value for each column. */
  rows: [number, (number | null)[]][];
}

interface PageData {
  version: number;
  title: string;
  facts: string[];
  run: Run | null;
  comparison: Comparison | null;
}

/** Fills `root`, and returns what to call when the address changes within the view. */
type View = (root: HTMLElement) => (() => void) | undefined;
