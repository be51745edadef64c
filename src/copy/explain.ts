// Explains why a command failed in a copy of the app, and which config key would help.
import { IN_USE } from '../recovery/dev-server.ts';
import { shellEnvironment } from '../system/environment.ts';
import { shortList } from '../system/text.ts';
import type { Recipe } from './recipe.ts';

export const WRONG_PORT_HINT =
  "The copy has to listen on the port in PORT, or in {port}. Set fix.devCommand, such as 'npm run dev -- --port {port}'.";

/**
 * Hints for a failed command. `refusals` are the sandbox's own hints, and `env` is the environment that the command
 * had.
 */
export function explainFailure(output: string, refusals: string[], env: object): string | undefined {
  const mentioned = new Set(output.match(/\b[A-Z][A-Z\d]*(_[A-Z\d]+)+\b/g));
  const withheld = Object.keys(shellEnvironment()).filter((name) => mentioned.has(name) && !(name in env));
  const variablesHint = `The copy does not inherit ${shortList(withheld)}. Set what it needs in devServer.env.`;
  const hints = [...refusals, ...(withheld.length > 0 ? [variablesHint] : [])];
  return hints.length > 0 ? ['The copy may lack access.', ...hints].join(' ') : undefined;
}

/** Adds the likely remedy to the reason why a copy's server does not start, or its pages do not work. */
export function withRemedy(failure: string, { setupKey }: Recipe): string {
  const takenPort = takenPortIn(failure);
  if (takenPort) return takenPort;
  const remedy = `The copy has only committed files, and the variables of devServer.env. Use ${setupKey} to install or copy anything else that the app needs, such as a .env file for tests.`;
  return `The copy of the app does not work. ${remedy}\n${failure}`;
}

/**
 * An error message if one of the copy's servers, such as its API, found its port taken. The copy's pages would then
 * talk to the user's own server.
 */
export function takenPortIn(output: string): string | undefined {
  const line = output.split('\n').find((one) => IN_USE.test(one));
  const cause = 'A server of the copy found its port taken, so the copy may be using your server instead of its own.';
  return (
    line && `${cause} Give that server {port:NAME}, in devServer.command or devServer.env. It said: ${line.trim()}`
  );
}
