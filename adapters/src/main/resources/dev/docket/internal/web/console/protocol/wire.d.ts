// The parts of the protocol's answers that the console reads. Only the type check uses this file.

type Json = string | number | boolean | null | Json[] | JsonObject;
type JsonObject = { [key: string]: Json | undefined };
type Row = { id: string; version: number } & JsonObject;

interface Actor {
  id: string;
  tenant: string;
  roles: string[];
}

interface Manifest {
  blueprint: string;
  revision: string;
  generation: number;
  roles: string[];
  actor: Actor;
  config?: JsonObject;
  modules: { module: string; label: string; schedules: { schedule: string }[] }[];
  entities: EntityEntry[];
  projections: ProjectionEntry[];
  actions: ActionEntry[];
}

/** A column, a field or an input. */
interface Typed {
  name: string;
  label: string;
  type: string;
  hint?: string | null;
  format?: string | null;
  choices?: string[];
  to?: string | null;
  scale?: number | null;
  /** A list's items: their type's name in a column, and else their declaration. */
  of?: string | { type: string };
}

/** A column, with the projection that shows it. */
interface Shown extends Typed {
  view: ProjectionEntry;
}

type FileValue = { name: string; mediaType: string; bytes: number; sha256: string };

interface EntityEntry {
  entity: string;
  module: string;
  label: string;
  title?: string;
  renamedFrom?: string;
  unique: { token: string; fields: string[]; caseInsensitive: boolean }[];
  facets: { name: string; lifecycle?: string }[];
  fields: (Typed & {
    facet: string;
    required: boolean;
    computed: boolean;
    personal?: string[];
    onDelete?: string;
    default?: Json;
  })[];
  collections: { name: string; label: string; of: string; by: string; filtered: boolean }[];
}

interface ProjectionEntry {
  entity: string;
  projection: string;
  label: string;
  fields: Typed[];
  search: string[];
  sort: Order[];
  history: boolean;
  restricted: boolean;
  grouped: boolean;
  groupedBy?: { name: string; bucket?: string; bounds?: Json[]; ages?: Json[] }[];
}

interface InputEntry extends Typed {
  required: boolean;
  nullable: boolean;
  personal?: string[];
  default?: Json;
  min?: Json;
  max?: Json;
  maxItems?: number;
  mediaTypes?: string[];
  maxBytes?: number;
  of?: InputEntry;
  fields?: InputEntry[];
  token: string;
}

interface EvidenceEntry {
  name: string;
  token: string;
  mediaTypes: string[];
  maxBytes: number;
  conditional: boolean;
}

interface ActionEntry {
  action: string;
  entity: string;
  facet: string;
  name: string;
  kind: "create" | "update" | "delete" | "erase" | "domain";
  label: string;
  roles: string[];
  inputs: InputEntry[];
  from?: string[];
  to?: string;
  mayEndIn?: string[];
  checks: { stage: string; token: string; expression?: string }[];
  evidence: EvidenceEntry[];
  available?: boolean;
  error?: Problem;
}

interface Remedy {
  type: "edit" | "action" | "retry" | "contact";
  label: string;
  field?: string;
  action?: string;
}

interface Diagnostic {
  count?: number;
  ids?: string[];
  kind?: string;
  line?: number;
  column?: number;
  sourceLine?: string;
  suggestion?: string;
  log?: string;
  token: string;
  message: string;
}

interface Problem {
  code: string;
  message: string;
  token?: string;
  status?: number;
  retryable?: boolean;
  details?: {
    command?: number;
    fields?: { field: string; message: string }[];
    evidence?: string;
    diagnostics?: Diagnostic[];
  };
  metadata?: { errorId?: string };
  remedies?: Remedy[];
}

interface Order {
  field: string;
  dir: string;
}

type FieldTest = { field: string; op: string; value: Json };
type AsOf = { position: number } | { time: string };

type GroupPart = { field?: string; bucket?: string; fn?: string; as?: string };
type Grouping = { by: GroupPart[]; aggregates: GroupPart[] };

interface BulkJob {
  jobId: string;
  status: "running" | "done" | "cancelled" | "failed";
  action: string;
  schedule?: string;
  actor: string;
  startedAt: string;
  total: number;
  committed: number;
  refused: number;
  skipped: number;
  error?: Problem;
}

interface QueryRequest {
  entity: string;
  projection: string;
  select?: string[];
  search?: string;
  filter?: FieldTest | { and: FieldTest[] } | { or: FieldTest[] };
  include?: { collection: string; projection: string; limit: number }[];
  group?: Grouping;
  sort?: Order[];
  page?: { limit: number; after?: string; countUpTo?: number };
  asOf?: AsOf;
}

interface QueryRecord {
  revision: string;
  position: number;
  rows: Row[];
  total: number;
  page: { next: string | null };
}

interface CancelledEffects {
  name: string;
  count: number;
}

interface ActionRecord {
  recordId: string;
  results: { id: string; version: number; output: JsonObject }[];
  cancelledEffects?: CancelledEffects[];
}

interface Check {
  stage: string;
  token: string;
  expression: string;
  passed: boolean;
  values: JsonObject;
  command: number;
  action: string;
  entity?: string;
  id?: string;
}

interface Change {
  field: string;
  before?: Json;
  after?: Json;
  retired?: boolean;
}

interface Plan {
  ok: boolean;
  error?: Problem;
  results: { output: JsonObject }[];
  explanation: { checks: Check[] };
  cancelledEffects?: CancelledEffects[];
}

interface Cause {
  code: string;
  message?: string;
}

interface EffectStory {
  effectId: string;
  name: string;
  status: string;
  notBefore?: string;
  error?: Cause;
  attempts: { at: string; outcome: string; error?: Cause; recordId?: string }[];
  return?: { on: string; status: string; recordId?: string; error?: Cause };
  interventions: { at: string; kind: string; by?: string; recordId?: string }[];
}

interface EffectSummary {
  effectId: string;
  name: string;
  action: string;
  id: string;
  recordId: string;
  adapter: string;
  target?: string;
  status: string;
  attempts: number;
  dueAt?: string;
  error?: Cause;
  return?: EffectStory["return"];
}

interface DryRun {
  kind: string;
  refusals: number;
}

interface Evidence {
  name: string;
  sha256: string;
  mediaType: string;
  bytes: number;
}

interface SentCommand {
  index: number;
  action: string;
  id?: string;
  payload: JsonObject;
  evidence?: string[];
  abridged?: boolean;
}

interface Explanation {
  recordId: string;
  status: string;
  summary: string;
  position: number;
  at: string;
  actor: string;
  source?: string;
  revision: string;
  correlationId: string;
  causationId?: string;
  error?: Problem;
  commandCount: number;
  commands: SentCommand[];
  attempts: {
    at: string;
    status: string;
    error?: Problem;
    committed: number;
    checkCount: number;
  }[];
  checks: Check[];
  changes: (Change & { entity: string; id?: string })[];
  evidence: Evidence[];
  events: { name: string; payload?: JsonObject }[];
  effects: EffectStory[];
  cancelledEffects?: CancelledEffects[];
  replay?: string;
  dryRun?: DryRun;
}

interface RecordSummary {
  recordId: string;
  status: string;
  at: string;
  actor: string;
  source?: string;
  commands: { action: string; id?: string }[];
  commandCount: number;
  correlationId: string;
  evidence?: Evidence[];
  code?: string;
  dryRun?: DryRun;
}

interface InstanceVersion {
  version: number;
  kind: string;
  recordId: string;
  actor: string;
  action: string;
  recordedAs?: string;
  at: string;
  loggedAt: string;
  evidence?: Evidence[];
  position: number;
  changes: Change[];
}

interface InstanceMigration {
  generation: number;
  at: string;
  position: number;
  values: { field: string; value: Json; source: string }[];
}

interface SubjectReport {
  erasedAt?: string;
  instances: { entity: string; id: string; values: Record<string, Json> }[];
  records: { recordId?: string; at: string; values: { place: string; value: Json }[] }[];
  next: string | null;
}

interface ReplaySide {
  status: string;
  code?: string;
  message?: string;
  detail?: Json;
}

interface Divergence {
  recordId: string;
  position: number;
  at: string;
  actor: string;
  action: string;
  rule: string;
  aspect: string;
  was: ReplaySide;
  now: ReplaySide;
}

interface ReplayReport {
  replayed: number;
  identical: number;
  divergedCount: number;
  erased: number;
  skipped: number;
  diverged: Divergence[];
  rules: { rule: string; count: number }[];
  admissions?: {
    replayed: number;
    identical: number;
    diverged: { stream: string; position: number; reason: string }[];
  };
}

interface Diff {
  added: string[];
  removed: string[];
  renamed?: { from: string; to: string }[];
  hidden?: { token: string; kind: string; count: number }[];
  changed: string[];
  edits?: { token: string; key: string; before?: Json; after?: Json }[];
}

interface Deployment {
  generation: number;
  revision: string;
  at: string;
  actor?: string;
  diff: Diff;
}

interface MigratedField {
  token: string;
  count: number;
  examples: { id: string; before: Json; after: Json }[];
}

interface DeploymentResult {
  generation: number;
  diff: Diff;
  warnings?: Diagnostic[];
  restated?: { token: string; count: number; ids: string[] }[];
  migrated?: MigratedField[];
  rollbackTo?: number;
}

type DeploymentProgress = { stage: string | null; done: number; total: number };

interface Schedule {
  name: string;
  cron: string;
  timeZone: string;
  action: string;
  lastAt?: string;
  nextAt: string;
  lastJob?: BulkJob;
}

type Health = { ok: boolean; store: boolean; logs?: Record<string, Health> };
type NodeEntry = { log: string; address?: string; format: number; writer: boolean; self: boolean };
type TenantEntry = { tenant: string; log: string };
type Erasure = { tenant: string; entity: string; id: string; at: string };

interface ClusterStatus {
  phase: string;
  observedGeneration: number | null;
  currentRunId: string | null;
  operational?: { dispatchState: string; labels: Record<string, string> };
}

interface ClusterChange {
  method: string;
  params: JsonObject & { labels?: Record<string, string> };
  actor: string;
  at: string;
  generation: number;
  runId: string;
  diff?: Diff;
}

type Selector = { name: string; source: string; field?: string | null };
type Guard =
  | { kind: "in"; value: Selector; labels: string[] }
  | { kind: "all" | "any"; guards: Guard[] }
  | { kind: "not"; guard: Guard }
  | { kind: "k_of_n"; count: number; values: Selector[]; labels: string[] }
  | { kind: "k_of_map"; count: number; value: Selector; labels: string[] };

type GraphNode = { name: string } & (
  | { kind: "step" | "verifier"; worker: string; attempts: number }
  | { kind: "seq"; children: GraphNode[] }
  | { kind: "par"; branches: GraphNode[]; join: { kind: string; count?: number; when?: Guard } }
  | { kind: "choice"; branches: { when: Guard; node: GraphNode }[]; otherwise?: GraphNode | null }
  | { kind: "loop"; body: GraphNode; maxIterations: number; until?: Guard }
  | { kind: "map"; body: GraphNode; maxItems: number; over: { path: string[] } }
  | { kind: "succeed" }
  | { kind: "fail"; reason: string }
);

interface AdmittedGraph {
  generation: number;
  runId: string;
  spec: { root: GraphNode };
  diff: Diff;
  bounds: { maxNodeExecutions: number; peakConcurrency: number };
}

interface Verification {
  ok: boolean;
  link: string;
  events: number;
  findings: { position?: number; message: string }[];
  logs?: Record<string, Verification>;
}

interface Job {
  jobId: string;
  kind: string;
  state: "running" | "done" | "failed";
  position: number;
  head: number;
  verification?: Verification;
  error?: Problem;
}
