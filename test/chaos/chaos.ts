import { deepStrictEqual } from 'node:assert';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { account, freePort, numbered } from '../rig/app.ts';
import { scaffoldWith } from '../rig/extensions.ts';
import { startMailbox } from '../rig/mail.ts';
import { Project, until } from '../rig/project.ts';

const SERVER = join(import.meta.dir, 'app.ts');
/** The last routes stay calm, so that no fault comes after the end. */
const CALM_TAIL = 12;

/** The app gives every route the page of one of these. All but the last have a planted fault. */
const SAMPLES = ['/a7', '/a13', '/a25', '/a1'];
const sampleOf = (route: string) => SAMPLES.find((sample) => route.endsWith(sample.slice(2))) ?? '/a1';

/** Sweeps routes through faults, and throws unless each has the result that its kind of page gets in a calm sweep. */
export async function chaos({ routes: count, faults: faultCount, seed, workers = 4 }) {
  let isMailDown = false;
  await using mailbox = await startMailbox({
    onConnect: (_, done) => done(isMailDown ? Object.assign(new Error('Down'), { responseCode: 421 }) : undefined),
  });
  await using project = new Project();
  const port = await freePort();
  const half = (prefix: string) => [
    ...SAMPLES.map((route) => route.replace('/a', prefix)),
    ...numbered(count / 2 + 25, prefix).slice(25 + SAMPLES.length),
  ];
  const routes = { admin: half('/a'), viewer: half('/v') };
  const steps = [
    { action: 'verifyText', text: 'Orders', timeout: 100 },
    { action: 'verifyText', text: 'Loaded', timeout: 2000 },
  ];
  project.configure({
    ...{
      appUrl: `http://127.0.0.1:${port}`,
      driver: 'direct',
      workers,
      routes,
      settle: 50,
      pollInterval: 1000,
      maxPolls: 4,
    },
    extensionDir: scaffoldWith(project.path('extension'), { routes: { page: '/:page' }, tests: { page: steps } }),
    devServer: { command: `exec ${process.execPath} ${SERVER}`, env: { PORT: `${port}` } },
    auth: { authPaths: ['/login'], logins: { admin: account('ada'), viewer: account('vic') } },
    notifications: mailbox.notifications,
  });
  const results = () =>
    Object.entries(project.summary.results).map(([route, { status, passCount, failCount, errors = [] }]) => ({
      route,
      status,
      passCount,
      failCount,
      errors,
    }));

  const { output: calmOutput } = await project.run(...SAMPLES.flatMap((route) => ['--route', route]));
  const calm = results();
  deepStrictEqual(calm.length, SAMPLES.length, calmOutput);
  const calmResultOf = (route: string) => {
    const sample = calm.find((result) => result.route === sampleOf(route));
    return { ...sample, route, errors: sample.errors.map((error) => error.replaceAll(sample.route, route)) };
  };
  deepStrictEqual(
    SAMPLES.map((route) => calmResultOf(route).status),
    ['failed', 'failed', 'failed', 'passed'],
  );
  await project.run('reset');
  // With the calm sweep's outlines, a route that is swept twice would run one check more.
  rmSync(project.path('.runner/snapshots'), { recursive: true });

  let running = project.start();
  const kill = async (find) => {
    const victim = await until(() => find() ?? (running.child.exitCode !== null && {}));
    if (victim.pid) Bun.spawnSync(['kill', '-KILL', `${victim.pid}`]);
  };
  const endSessions = ({ with401 }) => {
    if (with401) project.write('unauthorized', '');
    else rmSync(project.path('unauthorized'), { force: true });
    rmSync(project.path('sessions'), { recursive: true, force: true });
  };
  const inflict = {
    'server killed': () => kill(() => project.processes().find(({ command }) => command.includes(SERVER))),
    'Chrome killed': () => kill(() => project.chrome()),
    'renderer hung': () => project.write('hang', ''),
    'session expired': () => endSessions({ with401: false }),
    'session expired, with 401': () => endSessions({ with401: true }),
    'every address 500': () => project.write('outage', `500 ${Date.now() + 1500}`),
    'every address 429': () => project.write('outage', `429 ${Date.now() + 1000}`),
    async 'Chrome starved'() {
      const pids = project.processes().flatMap(({ pid, command }) => (/chrom/.test(command.split(' ')[0]) ? pid : []));
      Bun.spawnSync(['kill', '-STOP', ...pids.map(String)]);
      await Bun.sleep(3000);
      Bun.spawnSync(['kill', '-CONT', ...pids.map(String)]);
    },
    'SMTP down': () => {
      isMailDown = true;
    },
    async 'runner killed'() {
      await running.kill();
      running = project.start();
    },
  };

  const kinds = Object.keys(inflict);
  const dice = await fc.sample(fc.tuple(fc.nat(), fc.nat(150)), { seed, numRuns: faultCount, unbiased: true });
  const plan = dice
    .map(([order, wait], index) => ({ kind: kinds[index % kinds.length], order, wait }))
    .sort((a, b) => a.order - b.order);
  // This is polled, and parsing the whole journal each time would take CPU from the sweep.
  const finishedJobs = () =>
    project.has('.runner/events.jsonl') ? project.read('.runner/events.jsonl').split('"job-finished"').length - 1 : 0;
  const startedAt = Date.now();
  const inflicted = [];
  for (const [index, { kind, wait }] of plan.entries()) {
    const due = Math.ceil(((index + 1) * (count - CALM_TAIL)) / faultCount);
    await until(() => finishedJobs() >= due || running.child.exitCode !== null, `route ${due}`, 120_000);
    await Bun.sleep(wait);
    if (running.child.exitCode !== null || finishedJobs() === count) break;
    if (index % 3 === 0) isMailDown = false;
    await inflict[kind]();
    inflicted.push(kind);
  }
  isMailDown = false;
  const { output } = await running.done;

  const story = `${output}\n${project.read('.runner/runner.log').slice(-6000)}`;
  deepStrictEqual(
    results().filter((result) => !Bun.deepEquals(result, calmResultOf(result.route))),
    [],
    story,
  );
  deepStrictEqual(project.events('job-finished').length, count, story);
  deepStrictEqual(mailbox.subjects().at(-1).includes('Sweep finished'), true);
  const tally = (names) =>
    Object.fromEntries(Object.entries(Object.groupBy(names, String)).map(([name, all]) => [name, all.length]));
  return {
    inflicted: inflicted.length,
    faults: tally(inflicted),
    incidents: tally(project.summary.incidents.map(({ cause }) => cause)),
    seconds: Math.round((Date.now() - startedAt) / 1000),
  };
}
