import { freePort, install, type Server } from './server.ts';

const VERSION = '1.7.0';

export const HOME = '/namespaces/default';
/** The pages of one workflow. `:run` stands for the id that the server gives it. */
export const ORDER = `${HOME}/workflows/order-1/:run`;

/** Temporal's web UI: a single-page app in Svelte, with no sign-in. */
export const temporal = {
  name: 'temporal',
  version: VERSION,
  // Its pages are heavy, and draw in several steps. More tabs at once only make each of them late.
  config: { workers: 2, settle: 1000 },
  // This release logs it on every page that shows JSON, and the page is none the worse.
  ignore: ['CodeMirror plugin crashed'],
  routes: [
    '/namespaces',
    '/namespaces/billing',
    '/nexus',
    '/nexus/create',
    '/import/events',
    `${HOME}/workflows`,
    `${HOME}/workflows/start-workflow`,
    `${HOME}/schedules`,
    `${HOME}/schedules/nightly`,
    `${HOME}/schedules/create`,
    `${HOME}/batch-operations`,
    `${HOME}/archival`,
    `${ORDER}/history`,
    `${ORDER}/relationships`,
    `${ORDER}/memo`,
    `${ORDER}/search-attributes`,
  ],

  /** Gives the id that stands in for `:run`. */
  async start(server: Server) {
    const program = `${await install('temporalio-cli', VERSION)}/temporal`;
    const env = { HOME: server.dir, TEMPORAL_VERSION_CHECK_DISABLED: '1' };
    const port = freePort();
    const flags = ['--ip=127.0.0.1', `--port=${port}`, `--ui-port=${server.port}`, '--namespace=billing'];
    await server.start([program, 'server', 'start-dev', ...flags], `/api/v1${HOME}/workflows`, env);

    const run = (line: string) => server.run([program, ...line.split(' '), `--address=127.0.0.1:${port}`], env);
    const order = '--type=ShipOrder --task-queue=shop --input={"items":3} --memo=customer="Ada"';
    const runIds = [];
    for (const id of ['order-1', 'order-2', 'order-3']) {
      runIds.push(JSON.parse(await run(`workflow start --workflow-id=${id} ${order} --output=json`)).runId);
      // The page of a running workflow polls for ever.
      await run(`workflow terminate --workflow-id=${id} --reason=Refunded`);
    }
    for (const id of ['nightly', 'cleanup']) {
      await run(`schedule create --schedule-id=${id} --interval=8760h --workflow-id=${id} ${order}`);
    }
    for (const name of ['payments', 'shipping']) {
      await run(`operator nexus endpoint create --name=${name} --target-namespace=billing --target-task-queue=${name}`);
    }
    return runIds[0];
  },
};
