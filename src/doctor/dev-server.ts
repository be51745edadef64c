import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Config } from '../config/resolve.ts';
import { type Check, fault, fine, risk } from './check.ts';

/** Checks whether the runner could restart the app. `wasStarted` is true if `doctor` itself started the dev server. */
export function checkDevServer({ devServer }: Config, wasStarted: boolean): Check {
  const topic = 'Dev server';
  if (!devServer)
    return risk(topic, 'If the app goes down, the runner can only wait for it. Set devServer to have it restarted.');
  const { command, cwd, env } = devServer;
  if (wasStarted) return fine(topic, `${command} started the app.`);
  if (!existsSync(cwd)) return fault(topic, `The dev server's folder ${cwd} does not exist. Check devServer.cwd.`);

  const program = /^(?:\w+=\S* +)*([\w./-]+)(?: |$)/.exec(command)?.[1] ?? 'cd';
  const PATH = env.PATH ?? process.env.PATH;
  const isThere =
    /^(cd|exec|export|source|set|\.)$/.test(program) ||
    Bun.which(program, { PATH }) ||
    existsSync(resolve(cwd, program));
  if (!isThere) return fault(topic, `There is no command ${program}. Check devServer.command.`);
  const remedy = 'Stop your own server to let the runner start one that it can always restart.';
  return risk(
    topic,
    `${command} was not tried, because the app is already running. The runner can replace your server if it exits, but not if it hangs. ${remedy}`,
  );
}
