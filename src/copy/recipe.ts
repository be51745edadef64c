// Works out from the config how to set up and start a copy of the app.
import { realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { isLocal, withPortFlag } from '../config/dev-command.ts';
import { commandOnAnyPort, valueOnAnyPort } from '../config/ports.ts';
import type { Config } from '../config/resolve.ts';
import type { SandboxSettings } from '../config/schema.ts';
import { type Address, addressOf, addressOfUrl, isOnLoopback } from '../sandbox/policy.ts';
import { whyNoSandbox } from '../sandbox/system-sandbox.ts';
import { SetupError } from '../system/errors.ts';

/**
 * How to set up and start a copy. Commands and variables may contain `{port}` and `{port:NAME}`. Folders are in the
 * user's checkout.
 */
export interface Recipe {
  /** The set-up commands. By default the project's packages are installed. */
  setup?: string[];
  /** The config key to name in messages about the set-up: `fix.setup` or `devServer.setup`. */
  setupKey: string;
  start: { command: string; cwd: string };
  env: Record<string, string | undefined>;
  sandbox: SandboxSettings | false;
}

/** The `Recipe` for the copy in which `fix` runs claude's patches. Throws if no command starts the app. */
export function recipeOfFix({ appUrl, projectDir, devServer, fix }: Config, command = 'fix'): Recipe {
  const start = fix.devCommand
    ? { command: fix.devCommand, cwd: projectDir }
    : devServer && {
        command: commandOnAnyPort(withPortFlag(devServer.command, devServer.cwd), appUrl),
        cwd: devServer.cwd,
      };
  if (!start) {
    const key = command === 'fix' ? 'fix.devCommand' : 'devServer.command';
    throw new SetupError(
      `${command} has to start a copy of the app, but the config has no start command. Set ${key}, such as 'npm run dev -- --port {port}'.`,
    );
  }
  const setup = fix.setup ?? devServer?.setup;
  const env = Object.entries(devServer?.env ?? {}).map(([name, value]) => [
    name,
    value && valueOnAnyPort(name, value, appUrl),
  ]);
  return {
    start,
    setup: setup === undefined ? undefined : [setup].flat(),
    setupKey: fix.setup || !devServer ? 'fix.setup' : 'devServer.setup',
    env: Object.fromEntries(env),
    sandbox: fix.sandbox,
  };
}

/** The `Recipe` for the copies that `compare` runs. They hold the user's own code, and so need no sandbox. */
export function recipeOfCompare(config: Config): Recipe {
  return { ...recipeOfFix(config, 'compare'), sandbox: false };
}

/** Rejects with a `SetupError` if the recipe asks for a sandbox, and this machine has none. */
export async function checkSandbox(
  { sandbox }: Recipe,
  whatRuns = 'fix runs the code that claude writes',
): Promise<void> {
  const why = sandbox && (await whyNoSandbox());
  if (!why) return;
  throw new SetupError(
    `${whatRuns} in a sandbox. ${why} To run that code with your account's rights, set fix.sandbox: false.`,
  );
}

/**
 * The servers outside the copy that its code may connect to. Local `appOrigins` are included, since its pages can reach
 * those anyway.
 */
export function reachableServers({ appOrigins }: Config, { connect }: SandboxSettings): Address[] {
  return [...connect.map(addressOf), ...appOrigins.map(addressOfUrl).filter(isOnLoopback)];
}

/** The runner's inbox, where the copy's server may send its mail. */
export function inboxOf({ inbox }: Config): Address[] {
  return inbox ? [addressOf(`localhost:${inbox.port}`)] : [];
}

/** The URL of a copy of the app. The copy of a remote app runs on localhost. */
export function urlOfCopy(appUrl: string, port: number): string {
  const url = new URL(appUrl);
  if (!isLocal(appUrl)) Object.assign(url, { protocol: 'http:', hostname: 'localhost' });
  url.port = `${port}`;
  return appUrl.replace(new URL(appUrl).origin, url.origin);
}

/** Maps a folder in the user's checkout to the same folder in the copy. */
export function folderInCopy(folder: string, root: string, copy: string): string {
  const path = relative(root, realpathSync(folder));
  if (!path.startsWith('..')) return join(copy, path);
  throw new SetupError(
    `${folder} is outside the repository, so the copy of the app lacks that folder. Set fix.devCommand.`,
  );
}

/** The localhost ports that a copy's pages may request: `ports` and allowed servers. Undefined if unsandboxed. */
export function reachablePortsOf(config: Config, { sandbox }: Recipe, ports: number[]): number[] | undefined {
  if (!sandbox) return undefined;
  const named = reachableServers(config, sandbox).filter(isOnLoopback);
  return [...ports, ...named.map(({ port }) => port)];
}
