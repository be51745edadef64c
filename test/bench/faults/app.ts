// What the benchmark needs to know about a real app, and about the edits to its source.
import type { Page } from 'playwright-core';

export interface FaultApp {
  name: string;
  /** Installs the app from the registries into `cache`, with its seed data, unless it is there already. */
  install(cache: string): Promise<void>;
  /** Makes a cheap private copy of the app's source in `dir`. The cases' files are relative to `dir`. */
  copy(cache: string, dir: string): Promise<void>;
  /** Serves the copy in `dir` on 127.0.0.1, with its own data, and resolves once it answers. Builds first if need be. */
  start(cache: string, dir: string, port: number): Promise<RunningApp>;
  /** The path at which a user would point `init`, such as `/admin/`. */
  startPath: string;
  /** `auth.logins` of the config: at least two roles with different rights. */
  logins: Record<string, { username: string; password: string; path?: string }>;
  cases: Case[];
}

export interface RunningApp extends AsyncDisposable {
  /** A shell command that puts this copy's data back to the seed while it runs. */
  resetCommand: string;
}

/** What it takes to see a fault. */
type Needs =
  | 'page'
  | 'linked page'
  | 'following a link'
  | 'control'
  | 'search'
  | 'second role'
  | 'submit'
  | 'delete'
  | 'invalid input';

export interface Case {
  id: string;
  kind: 'fault' | 'harmless' | 'mutant';
  /** One sentence on what changes for a user. */
  what: string;
  /** For a fault. The last three kinds, and any fault with `needsWrite`, show only after data has been changed. */
  needs?: Needs;
  needsWrite?: boolean;
  /** Each `find` occurs exactly once in its file. */
  edits: { file: string; find: string; replace: string }[];
  /** Proves that a user sees the edit: `read` gives one text on the healthy app, and another on the edited one. */
  shows?: {
    /** A key of `logins`. Missing for a signed-out visitor. */
    as?: string;
    path: string;
    /** Gets the page at `path`, and may use it further. */
    read(page: Page): Promise<string>;
  };
}
