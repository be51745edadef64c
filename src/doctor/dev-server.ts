import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Config } from '../config/resolve.ts';
import { type Check, fault, fine, risk } from './check.ts';

/** Whether the runner could restart the app. `wasStarted`: doctor has just started it. */
export function checkDevServer({ devServer }: Config, wasStarted: boolean): Check {
  const topic = 'Dev server';
  if (!devServer)
    return risk(topic, 'If the app goes down, the runner can only wait for it. Set devServer to have it restarted.');
  const { command, cwd, env } = devServer;
  if (wasStarted) return fine(topic, `${command} started it.`);
  if (!existsSync(cwd)) return fault(topic, `Its folder ${cwd} does not exist. Check devServer.cwd.`);

  const program = /^(?:\w+=\S* +)*([\w./-]+)(?: |$)/.exec(command)?.[1] ?? 'cd';
  const PATH = env.PATH ?? process.env.PATH;
  const isThere =
    /^(cd|exec|export|source|set|\.)$/.test(program) ||
    Bun.which(program, { PATH }) ||
    existsSync(resolve(cwd, program));
  if (!isThere) return fault(topic, `There is no command ${program}. Check devServer.command.`);
  const remedy = 'End your own server, and the runner starts one that it can restart either way.';
  return risk(
    topic,
    `${command} was not tried, as the app is up. A server of yours is replaced if it exits, not if it hangs. ${remedy}`,
  );
}
