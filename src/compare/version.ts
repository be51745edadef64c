import type { AppCopy } from '../copy/app-copy.ts';
import type { DriverContext } from '../drivers/driver.ts';
import type { Recovery } from '../recovery/recovery.ts';

/** The app before the change, or with it. */
export type Side = 'base' | 'head';

/** One of the two versions of the app that are compared. */
export interface Version {
  side: Side;
  /** Its `config.appUrl` is this version's address. Each version has its own sessions. */
  context: DriverContext;
  recovery: Recovery;
  /** The copy that this version runs in. Missing if it was running already. */
  copy?: AppCopy;
  /** Set if both versions run in one copy. It makes that copy serve this version, and is called before every look. */
  activate?(): Promise<void>;
  /** Puts the data back to its seed. Missing without `resetData`. Rejects with a `SetupError` if that fails. */
  reset?(): Promise<void>;
}

export type Versions = Record<Side, Version>;
