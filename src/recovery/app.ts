import { portOf } from '../config/app-address.ts';
import { Ports } from '../config/ports.ts';
import type { Config } from '../config/resolve.ts';
import { createRedactor } from '../config/secrets.ts';
import type { Child, Children } from '../system/children.ts';
import { shellEnvironment } from '../system/environment.ts';
import type { Redact } from '../system/redactor.ts';
import type { ResetShell } from './reset-data.ts';

/** One running version of the app: the user's own, or a copy. */
export interface App {
  url: string;
  /** The file that the dev server's output is written to. */
  logFile: string;
  /** How to start the app. Undefined if the runner cannot start it. */
  server?: Server;
  /** How to run `resetData`. Undefined if this app's data must be left alone. */
  resetShell?: ResetShell;
  /** If true, the health check requests only `/`, and none of the config's routes. */
  onlyRoot?: boolean;
  /** For a copy of the app: the URLs of the user's own app, which the saved sign-in sessions belong to. */
  otherUrls?: string[];
  /** For a sandboxed copy of the app: the localhost ports that its pages may request, including its own. */
  reachablePorts?: number[];
}

export interface Server {
  /** The start command, for use in messages. */
  command: string;
  readyTimeout: number;
  spawn(): Promise<Child>;
  redact: Redact;
  /** Suggests why the server failed to start, based on its output. */
  explain?(output: string, hasTimedOut: boolean): string | undefined;
}

/**
 * The result of restarting the app or the browser. `detail` says what was done or, on failure, the cause and the
 * remedy.
 */
export interface Restart {
  isUp: boolean;
  detail: string;
}

/** Builds the `App` for the user's own checkout, as opposed to a copy. */
export function usersApp(config: Config, children: Children, logFile: string): App {
  const { appUrl: url, devServer, projectDir: dir } = config;
  const ports = new Ports(portOf(url));
  const given = Object.entries(devServer?.env ?? {}).map(([name, value]) => [name, value && ports.fill(value)]);
  // Some dev servers open a browser window at every start.
  const env = { BROWSER: 'none', ...shellEnvironment(), ...Object.fromEntries(given) };
  const { redact } = createRedactor(config);
  const resetShell: ResetShell = {
    dir,
    redact,
    spawn: (command, { input, env: more }) =>
      children.spawn(ports.fill(command), [], { shell: true, cwd: dir, input, env: { ...more, ...env, APP_URL: url } }),
  };
  if (!devServer) return { url, logFile, resetShell };
  const command = ports.fill(devServer.command);
  const server: Server = {
    command,
    readyTimeout: devServer.readyTimeout,
    spawn: () => children.spawn(command, [], { shell: true, cwd: devServer.cwd, env }),
    redact,
  };
  return { url, logFile, server, resetShell };
}
