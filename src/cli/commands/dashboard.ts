import { once } from 'node:events';
import { serveDashboard } from '../../dashboard/server.ts';
import { takesConnections } from '../../recovery/health.ts';
import { EXIT, interruptSignal } from '../exit.ts';
import { print, say, warn } from '../output.ts';
import { type ResultsFlags, shownPaths } from '../project-paths.ts';

const USUAL_PORT = 4680;

export async function dashboard(flags: ResultsFlags & { port?: number }): Promise<number> {
  const paths = await shownPaths(flags);
  const port = flags.port ?? ((await takesConnections(`http://127.0.0.1:${USUAL_PORT}`)) ? 0 : USUAL_PORT);
  const ended = once(interruptSignal(), 'abort');
  const server = serveDashboard(paths, port, warn);
  print(`Dashboard: ${server.url}`);
  say('Ctrl+C ends the dashboard, and leaves the sweep alone.');
  await ended;
  await server.stop(true);
  return EXIT.ok;
}
