import { SessionStore } from '../browser/auth/session-store.ts';
import { type Config, configOfFlows } from '../config/resolve.ts';
import { ArtifactStore } from '../state/artifacts.ts';
import type { StateFolder } from '../state/folder.ts';
import { saveLogin } from '../state/logins.ts';
import type { Children } from '../system/children.ts';
import type { Redactor } from '../system/redactor.ts';
import type { DriverContext } from './driver.ts';

export function newDriverContext(
  config: Config,
  state: StateFolder,
  children: Children,
  redactor?: Redactor,
): DriverContext {
  const sessions = newSessions(config, redactor);
  return { config, state, children, sessions, artifacts: new ArtifactStore(state), redact: sessions.redactor.redact };
}

/** The sessions of the runner's own browsers. A saved login whose token gets used up is saved with the new one. */
export function newSessions(config: Config, redactor?: Redactor): SessionStore {
  const sessions = new SessionStore(configOfFlows(config), redactor);
  sessions.saveLogin = (file, session) => saveLogin(config.stateDir, file, session);
  return sessions;
}
