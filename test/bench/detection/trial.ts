import { Server } from './apps/server.ts';
import type { Case } from './cases/case.ts';
import { PlantingProxy } from './proxy.ts';
import { type Result, Sweeper } from './sweeper.ts';

/** One route in one sweep, and whether the runner judged it as it is labelled. */
export type Verdict = Pick<Case, 'route' | 'what' | 'group'> & {
  kind: Case['kind'] | 'unchanged';
  isRight: boolean;
  /** Its plant changed nothing, so it counts neither way. */
  isVoid?: boolean;
  result: Result;
};

/** The first two sweeps of the unchanged app teach the outline. */
export const CALM_SWEEPS = Math.max(2, Number(process.env.CALM ?? 5));
/** Pressing every control is slow, so only one sweep does it. */
const SWEEP_WITH_CONTROLS = 3;

/** Starts an app, and sweeps it first unchanged and then with its cases planted. */
export async function* tryApp(app, cases: Case[]): AsyncGenerator<Verdict> {
  await using server = new Server();
  await using proxy = new PlantingProxy(server.url);
  await using sweeper = new Sweeper(app, proxy.url);
  const runId = await app.start(server, proxy.url);
  const pathOf = (route: string) => route.replace(':run', runId);

  // A finding that the unchanged app has too catches nothing.
  const noise = new Set<string>();
  for (let count = 1; count <= CALM_SWEEPS; count++) {
    const routes = app.routes.map((route) => ({ path: pathOf(route) }));
    for (const [route, result] of await sweeper.sweep(routes, count === SWEEP_WITH_CONTROLS)) {
      for (const { id } of result.findings) noise.add(`${route} ${id}`);
      yield { kind: 'unchanged', route, what: `sweep ${count}`, isRight: isQuiet(result), result };
    }
  }
  sweeper.saveSnapshots();

  for (const batch of batchesOf(cases.map((one) => ({ ...one, route: pathOf(one.route) })))) {
    // No case may teach the outline to a later one.
    sweeper.restoreSnapshots();
    proxy.plant(batch);
    const results = await sweeper.sweep(batch.map(routeOf));
    for (const one of batch) {
      const result = results.get(one.route);
      const hasNewError = result.findings.some(
        ({ id, severity }) => severity === 'error' && !noise.has(`${one.route} ${id}`),
      );
      const isRight = one.kind === 'harmless' ? isQuiet(result) : result.status === 'failed' && hasNewError;
      yield { ...one, isRight, isVoid: !proxy.hasApplied(one), result };
    }
  }
}

function isQuiet({ status, findings }: Result): boolean {
  return status === 'passed' && findings.length === 0;
}

function routeOf({ route, needsControls }: Case) {
  return needsControls ? { path: route, pageChecks: { controls: true } } : { path: route };
}

/** Shares the cases among as few sweeps as give each case a route of its own. */
function batchesOf(cases: Case[]): Case[][] {
  const batches: Case[][] = [];
  for (const sameRoute of Map.groupBy(cases, ({ route }) => route).values()) {
    for (const [index, one] of sameRoute.entries()) {
      batches[index] ??= [];
      batches[index].push(one);
    }
  }
  return batches;
}
