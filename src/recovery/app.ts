import { portOf } from '../config/app-address.ts';
import { Ports } from '../config/ports.ts';
import type { Config } from '../config/resolve.ts';
import { createRedactor } from '../config/secrets.ts';
import type { Child, Children } from '../system/children.ts';
import { shellEnvironment } from '../system/environment.ts';
import type { Redact } from '../system/redactor.ts';

/** One running version of the app: the user's own, or a copy. */
export interface App {
  url: string;
  /** The file that the dev server's output is written to. */
  logFile: string;
  /** How to start the app. Undefined if the runner cannot start it. */
  server?: Server;
  /** The health check may request only `/`, and none of the config's routes. */
  onlyRoot?: boolean;
  /** For a copy: the address of the user's own app, at which the saved sessions were made. */
  movedFrom?: string;
  /** For a sandboxed copy: the ports on loopback that its pages may reach, its own among them. */
  reachablePorts?: number[];
}

export interface Server {
  /** The start command, for use in messages. */
  command: string;
  readyTimeout: number;
  spawn(): Promise<Child>;
  redact: Redact;
  /** A likely cause of a failed start, from the server's output. */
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

/** The app in the user's checkout. */
export function usersApp(config: Config, children: Children, logFile: string): App {
  const { appUrl: url, devServer } = config;
  if (!devServer) return { url, logFile };
  const ports = new Ports(portOf(url));
  const command = ports.fill(devServer.command);
  const given = Object.entries(devServer.env).map(([name, value]) => [name, value && ports.fill(value)]);
  // Some dev servers open a browser window at every start.
  const env = { BROWSER: 'none', ...shellEnvironment(), ...Object.fromEntries(given) };
  const server: Server = {
    command,
    readyTimeout: devServer.readyTimeout,
    spawn: () => children.spawn(command, [], { shell: true, cwd: devServer.cwd, env }),
    redact: createRedactor(config).redact,
  };
  return { url, logFile, server };
}
