import { SessionStore } from '../browser/auth/session-store.ts';
import type { Config } from '../config/resolve.ts';
import type { AppCopy } from '../copy/app-copy.ts';
import { ArtifactStore } from '../state/artifacts.ts';
import type { StateFolder } from '../state/folder.ts';
import { saveLogin } from '../state/folder.ts';
import type { Children } from '../system/children.ts';
import type { Redactor } from '../system/redactor.ts';
import type { DriverContext } from './driver.ts';

/** Builds the context in which drivers test the user's own running app. */
export function newDriverContext(
  config: Config,
  state: StateFolder,
  children: Children,
  redactor?: Redactor,
  otherUrls?: string[],
): DriverContext {
  const sessions = newSessions(config, redactor, otherUrls);
  return {
    config,
    state,
    children,
    sessions,
    sandbox: {},
    artifacts: new ArtifactStore(state),
    redact: sessions.redactor.redact,
    snapshotDir: config.snapshotDir,
    savesSnapshots: true,
  };
}

/** Builds the context for testing a copy of the app. It saves no snapshots, since the copy may be patched. */
export function driverContextOfCopy(copy: AppCopy, children: Children, redactor?: Redactor): DriverContext {
  const { config, state, app, snapshotDir } = copy;
  const context = newDriverContext(config, state, children, redactor, app.otherUrls);
  return { ...context, sandbox: { reachablePorts: app.reachablePorts }, snapshotDir, savesSnapshots: false };
}

/** Creates the login-session store. When the app rotates a saved login's token, the login's file is updated. */
export function newSessions(config: Config, redactor?: Redactor, otherUrls?: string[]): SessionStore {
  const sessions = new SessionStore(config, redactor, otherUrls);
  sessions.saveLogin = (file, session) => saveLogin(config.stateDir, file, session);
  return sessions;
}
