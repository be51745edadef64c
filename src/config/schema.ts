// The public types import this file. A user's TypeScript compiler may reject a value import from a path ending in .ts.
import { z } from 'zod';
import type { Reporter } from '../results/events.ts';
import { SCAFFOLD_PANEL } from './scaffold-panel.js';

/** The test results that an audit extension stored for one page. */
export interface PanelRecord {
  passCount: number;
  failCount: number;
  errors?: string[];
}

/** Reads a page's results from the audit extension's data. Runs in the page, so it cannot use outer variables. */
// biome-ignore lint/suspicious/noExplicitAny: the tracker's shape is the user's own
export type ReadResult = (tracker: any, optionValue: string) => PanelRecord | null | undefined;

/** Puts the app's data back to its seed. `url` is the app's address, and `dir` the folder that it runs from. */
export type ResetFunction = (app: { url: string; dir: string }) => unknown;

const LONGEST_TIMER = 2 ** 31 - 1;
export const READY_TIMEOUT = 120_000;

const text = z.string().trim().min(1);
const count = z.int().min(0);
const milliseconds = z.number().min(0).max(LONGEST_TIMER);
const port = z.int().min(0).max(65535);
const patterns = z.array(z.union([z.string().min(1), z.instanceof(RegExp)])).readonly();
const origins = z
  .array(
    text.regex(/^https?:\/\/[\w.[\]:-]+\/?$/i, { error: "it must be an origin such as 'https://api.example.com'" }),
  )
  .readonly();
const commands = z.union([text, z.array(text).readonly()]);
const isHostAndPort = (address: string): boolean =>
  /^([a-z\d_.-]+|\[[\da-f:]+\]):[1-9]\d*$/i.test(address) && URL.canParse(`http://${address}`);
const callable = <Signature>() =>
  z.custom<Signature>((value) => typeof value === 'function', { error: 'it must be a function' });

const visual = z.object({
  /** CSS selectors of elements to hide in screenshots because they change by themselves, such as a clock. */
  mask: z.array(text).readonly().default([]),
  /** The share of pixels that may differ, 0 to 1. */
  maxDiffRatio: z.number().min(0).max(1).default(0),
  fullPage: z.boolean().default(false),
});

const pageChecks = z.object({
  status: z.boolean().default(true),
  uncaughtErrors: z.boolean().default(true),
  consoleErrors: z.boolean().default(true),
  failedRequests: z.boolean().default(true),
  blankPage: z.boolean().default(true),
  looksBroken: z.boolean().default(true),
  accessibility: z.boolean().default(false),
  outline: z.union([z.boolean(), z.literal('warn')]).default(true),
  visual: z.union([z.boolean(), visual]).default(false),
  controls: z.boolean().default(false),
  ignore: patterns.default([]),
});

/**
 * A route's own page checks. They have no defaults, so that a key that the route leaves out keeps the config's value.
 */
const routeChecks = z.object(
  Object.fromEntries(Object.entries(pageChecks.shape).map(([name, field]) => [name, field.unwrap().optional()])) as {
    [Name in keyof typeof pageChecks.shape]: z.ZodOptional<ReturnType<(typeof pageChecks.shape)[Name]['unwrap']>>;
  },
);

const texts = z.union([z.string().min(1), z.instanceof(RegExp), patterns]);

const route = z.object({
  path: text,
  /** The HTTP status that this route is expected to return, such as 403. */
  expectStatus: z.int().min(100).max(599).optional(),
  /** `true` allows a redirect to any page of the app; a path requires a redirect to that page. */
  expectRedirect: z.union([z.boolean(), text]).optional(),
  /** Page-check messages to ignore on this route. */
  ignore: patterns.optional(),
  /** Text that the page must show. */
  expectText: texts.optional(),
  /** Text that the page must not show. */
  rejectText: texts.optional(),
  /** Overrides the config's `pageChecks` for this route. */
  pageChecks: z.union([z.boolean(), routeChecks]).optional(),
});

const auditPanel = z.object({
  panelId: text.default(SCAFFOLD_PANEL.panelId),
  modeSelectId: z.string().default(SCAFFOLD_PANEL.modeSelectId),
  pageSelectId: text.default(SCAFFOLD_PANEL.pageSelectId),
  runButtonId: text.default(SCAFFOLD_PANEL.runButtonId),
  abortButtonId: z.string().default(SCAFFOLD_PANEL.abortButtonId),
  logAreaId: z.string().default(SCAFFOLD_PANEL.logAreaId),
  resultsId: z.string().default(SCAFFOLD_PANEL.resultsId),
  trackerStorageKey: text.default(SCAFFOLD_PANEL.trackerStorageKey),
  mode: text.optional(),
  readResult: callable<ReadResult>().optional(),
});

// One account's login. Values may be `undefined`, so that a config can use `process.env.X` directly. A missing value is
// reported when the login is needed.
const login = z.object({
  username: z.string().optional(),
  password: z.string().optional(),
  /** The secret key of the account's authenticator app (TOTP), used to generate one-time codes. */
  totpSecret: z.string().optional(),
  path: text.optional(),
  usernameSelector: text.optional(),
  passwordSelector: text.optional(),
  submitSelector: text.optional(),
});

const basic = z.object({
  username: z.string().optional(),
  password: z.string().optional(),
  /** Other origins of the app that need the same credentials, such as its API. */
  origins: origins.default([]),
});

const auth = z.object({
  authPaths: z.array(text).readonly().default([]),
  accountMap: z.record(z.string(), text).default({}),
  pickerPath: text.optional(),
  signOutPath: text.optional(),
  signedOutSelector: text.optional(),
  logins: z.record(z.string(), login).default({}),
  storageState: z.record(z.string(), text).default({}),
  /** Credentials for an app that is behind HTTP basic auth. */
  basic: basic.optional(),
});

const smtp = z.object({
  host: z.string().trim().default(''),
  port: port.optional(),
  secure: z.boolean().optional(),
  user: z.string().default(''),
  pass: z.string().default(''),
  from: z.string().trim().default(''),
  /** Accepts an untrusted TLS certificate, for your own mail server with a self-signed one. */
  ignoreCertErrors: z.boolean().default(false),
  /** Allows the SMTP password to be sent to a remote server without TLS. */
  allowInsecureAuth: z.boolean().default(false),
});

const notifications = z.object({
  /** By default, notifications are on if `to` or `webhookUrl` is set. */
  enabled: z.boolean().optional(),
  to: z.union([z.string(), z.array(z.string()).readonly()]).default(''),
  smtp: smtp.prefault({}),
  webhookUrl: z.string().trim().default(''),
});

const claude = z.object({
  command: text.default('claude'),
  model: text.default('sonnet'),
  args: z.array(z.string()).readonly().default([]),
  /** Environment variables for claude, in addition to the shell's. */
  env: z.record(z.string(), z.string().optional()).default({}),
  browserServer: text.default('claude-in-chrome'),
  requireEvidence: z.boolean().default(true),
  maxTurns: z.int().min(1).optional(),
  timeout: milliseconds.min(1).optional(),
  /** Notes about the app for claude's prompt. Write what you would tell a new tester. */
  notes: z.string().optional(),
});

const chrome = z.object({
  headless: z.boolean().default(true),
  restart: z.boolean().default(true),
  executable: text.optional(),
  args: z.array(z.string()).readonly().default([]),
  userDataDir: text.optional(),
  profile: text.optional(),
  ignoreCertErrors: z.boolean().default(false),
});

const devServer = z.object({
  command: text,
  cwd: text.optional(),
  env: z.record(z.string(), z.string().optional()).default({}),
  /**
   * Commands that make a fresh checkout ready to run. The default installs the lockfile's packages, as `npm ci` does.
   */
  setup: commands.optional(),
  readyTimeout: milliseconds.default(READY_TIMEOUT),
});

const budget = z.object({
  maxCostUsd: z.number().positive().optional(),
  maxUsage: z.number().positive().max(1).optional(),
  maxWait: milliseconds.default(6 * 3_600_000),
});

const flows = z.object({
  dir: text.default('flows'),
  /** Whether a sweep asks claude to record and repair flows. The default is true, unless `CI` is set. */
  useClaude: z.boolean().optional(),
  /** The most turns that claude may take for one recording or repair. */
  maxTurns: z.int().min(1).default(80),
  timeout: milliseconds.min(1).default(30 * 60_000),
});

const sandbox = z.object({
  /** More files and folders that sandboxed code may read. */
  read: z.array(text).readonly().default([]),
  write: z.array(text).readonly().default([]),
  /** Servers that sandboxed code may connect to, such as `localhost:5432`. */
  connect: z
    .array(text.refine(isHostAndPort, { error: "it must be a host and a port, such as 'localhost:5432'" }))
    .readonly()
    .default([]),
});

const fix = z.object({
  /** Overrides `devServer.setup` for `fix`. */
  setup: commands.optional(),
  /** The command that starts the copy, on the port given by `PORT` and `{port}`. The default is `devServer.command`. */
  devCommand: text.optional(),
  /** Commands that must pass before a fix is committed, such as `npm test`. */
  verify: commands.default([]),
  /** Further files, folders or globs that claude may not change. */
  protect: z.array(text).readonly().default([]),
  /** What code that claude wrote may access outside its copy of the app. `false` turns the sandbox off. */
  sandbox: z.union([z.boolean(), sandbox]).default(true),
  maxTries: z.int().min(1).max(20).default(3),
  /** The most turns that claude may take for one attempt at a fix. */
  maxTurns: z.int().min(1).default(100),
  timeout: milliseconds.min(1).default(60 * 60_000),
  /** The timeout for each command of `setup` or `verify`. */
  commandTimeout: milliseconds.min(1).default(15 * 60_000),
});

const discover = z.object({
  /** If any patterns are given, the crawl keeps only the routes that match one of them. */
  include: patterns.default([]),
  /** The crawl never opens a route that matches one of these patterns. */
  exclude: patterns.default([]),
  /** The most pages to open for each role. */
  maxPages: z.int().min(1).max(100_000).default(300),
});

const endpoint = z.object({
  /**
   * The URL of a Playwright server or a CDP endpoint. If it is `undefined`, that is reported when the browser is
   * needed.
   */
  endpoint: z.string().trim().optional(),
  /** HTTP headers to send when connecting, for a browser grid that takes its token in a header. */
  headers: z.record(z.string(), z.string().optional()).default({}),
});

const viewport = z.object({ width: z.int().min(1).max(10_000), height: z.int().min(1).max(10_000) });

export const configSchema = z.object({
  appUrl: text,
  /** Further origins that belong to the app, such as a hosted API. All of loopback counts already. */
  appOrigins: origins.default([]),
  /** URL patterns of long-polling requests. The runner does not wait for them to finish, but reports their failures. */
  longPolls: patterns.default([]),
  appName: text.optional(),
  projectDir: text.optional(),
  routes: z.record(z.string(), z.array(z.union([text, route])).readonly()).default({}),
  flows: flows.prefault({}),
  /** The port on this machine where the runner takes the app's mail by SMTP, while flows run. */
  inbox: z.object({ port: z.int().min(1).max(65_535) }).optional(),
  fix: fix.prefault({}),
  discover: discover.prefault({}),
  auditPanel: auditPanel.prefault({}),
  auth: auth.prefault({}),
  notifications: notifications.prefault({}),

  delayBetweenRoutes: milliseconds.optional(),
  delayAfterCrash: milliseconds.default(5000),
  delayAuthRetry: milliseconds.default(3000),
  maxAuthRetries: count.default(10),
  maxConsecutiveCrashes: count.min(1).default(5),
  pollInterval: milliseconds.min(1).default(5000),
  maxPolls: count.min(1).default(40),
  heartbeatEveryNRoutes: count.default(15),

  driver: z.enum(['claude', 'direct']).default('claude'),
  extensionDir: text.optional(),
  stateDir: text.default('.runner'),
  /** The folder for page outlines and approved screenshots. */
  snapshotDir: text.optional(),
  /** Remote origins that hold only test data, so that the runner may press buttons there. `*` is a wildcard. */
  testData: z.array(text).readonly().default([]),
  /** A command or a function that puts the app's data back to its seed. Set it only if that data may be thrown away. */
  resetData: z.union([text, callable<ResetFunction>()]).optional(),
  resetTimeout: milliseconds.min(1).default(5 * 60_000),
  claude: claude.prefault({}),
  chrome: chrome.prefault({}),
  devServer: z.union([z.literal(false), devServer]).optional(),
  budget: budget.prefault({}),
  until: text.regex(/^([01]?\d|2[0-3]):[0-5]\d$/, { error: "it must be a 24-hour time such as '07:30'" }).optional(),
  settle: milliseconds.max(20_000).optional(),
  /** How long a page may take to respond. Allow for a dev server's first compile. */
  navigationTimeout: milliseconds.min(1).default(60_000),
  /** With no `devServer`: how long to wait for an app that went down during the sweep. */
  appTimeout: milliseconds.default(120_000),
  headers: z.record(z.string(), z.string().optional()).default({}),
  workers: count.min(1).max(64).optional(),
  retries: count.max(10).default(0),
  browsers: z
    .array(z.union([text, endpoint]))
    .readonly()
    .default([]),
  devices: z
    .array(z.union([text, viewport]))
    .readonly()
    .default([]),
  /** The date and time at which the browser's clock starts, such as `2027-03-14 09:30`. The server's does not move. */
  clock: z.union([text, z.date()]).optional(),
  /** The browser's time zone, such as `Europe/Berlin`. */
  timezone: text.optional(),
  strategy: z.enum(['matrix', 'sequential', 'parallel']).default('matrix'),
  pageChecks: z.union([z.boolean(), pageChecks]).default(true),
  reporters: z.array(callable<Reporter>()).readonly().default([]),
});

export const pageChecksSchema = pageChecks;
export const visualSchema = visual;
export const devServerSchema = devServer;

/** The default export of `runner.config.ts`. */
export type SweepConfig = z.input<typeof configSchema>;
export type ParsedConfig = z.output<typeof configSchema>;
export type Route = z.output<typeof route>;
export type Login = z.output<typeof login>;
export type Endpoint = z.output<typeof endpoint>;
export type DevServerSettings = z.output<typeof devServer>;
export type SandboxSettings = z.output<typeof sandbox>;
export type PageChecks = z.output<typeof pageChecks>;
