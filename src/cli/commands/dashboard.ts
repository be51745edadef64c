import { once } from 'node:events';
import { serveDashboard } from '../../dashboard/server.ts';
import { takesConnections } from '../../recovery/health.ts';
import { EXIT } from '../exit.ts';
import { interruptSignal } from '../interrupt.ts';
import { type ConfigFlag, warn, whereabouts } from '../whereabouts.ts';

const USUAL_PORT = 4680;

export async function dashboard(flags: ConfigFlag & { port?: number }): Promise<number> {
  const place = await whereabouts(flags);
  const port = flags.port ?? ((await takesConnections(`http://127.0.0.1:${USUAL_PORT}`)) ? 0 : USUAL_PORT);
  const ended = once(interruptSignal(), 'abort');
  const server = serveDashboard(place, port, warn);
  console.log(`Dashboard: ${server.url}`);
  process.stderr.write('Ctrl+C ends the dashboard, and leaves the sweep alone.\n');
  await ended;
  await server.stop(true);
  return EXIT.ok;
}
