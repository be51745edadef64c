import { BrowserPools } from '../browser/browser-pools.ts';
import type { Driver, DriverContext } from '../drivers/driver.ts';
import { newDriverContext } from '../drivers/driver-context.ts';
import { type JobKind, jobKinds } from '../planning/job-kinds.ts';
import type { JobChoices } from '../planning/jobs.ts';
import { usersApp } from '../recovery/app.ts';
import { createRecovery, type Recovery } from '../recovery/recovery.ts';
import type { Job } from '../results/job.ts';
import type { SubjectKind } from '../results/subject.ts';
import type { Run } from '../run/run.ts';
import { SetupError } from '../system/errors.ts';

export interface DriverChoices extends Pick<JobChoices, 'policies' | 'routes'> {
  /** Overrides how drivers are created. Used by tests and benchmarks. */
  openDriver?(kind: JobKind, context: DriverContext): Driver;
}

/**
 * A function that puts an app's data back to its seed, and rejects with a `SetupError` if that fails. Undefined if the
 * data may not be reset.
 */
export function resetOf(
  { context, recovery: { resetData } }: Pick<TestedApp, 'context' | 'recovery'>,
  signal: AbortSignal,
): (() => Promise<void>) | undefined {
  if (!resetData) return undefined;
  return async () => {
    const failure = await resetData(signal);
    context.sessions.noteDataReset();
    if (failure) throw new SetupError(failure);
  };
}

/** The app under test, with the drivers (browsers and sessions) that test it. They stay open until disposal. */
export class TestedApp implements AsyncDisposable {
  readonly #resources = new AsyncDisposableStack();
  readonly #drivers = new Map<SubjectKind, Driver>();
  #ownPools?: BrowserPools;

  /**
   * The app in the user's checkout. A dev server that has to be started for it is stopped on disposal. Without
   * `runsCommands`, the app is neither started nor reset.
   */
  static ofUser(
    run: Run,
    choices: DriverChoices,
    note: (text: string) => void,
    { runsCommands = true } = {},
  ): TestedApp {
    const { config, state, children, redactor } = run;
    const { server, resetShell, ...address } = usersApp(config, children, state.devServerLog);
    const recovery = createRecovery(config, runsCommands ? { ...address, server, resetShell } : address, note);
    // A review saves no snapshots, or later sweeps would be compared with the unmerged branch.
    const context = { ...newDriverContext(config, state, children, redactor), savesSnapshots: run.kind !== 'review' };
    const browserPools = new BrowserPools();
    const resetData = resetOf({ context, recovery }, run.signal);
    const app = new TestedApp({ ...context, browserPools, resetData }, recovery, choices);
    app.#ownPools = browserPools;
    app.#resources.use(recovery);
    return app;
  }

  constructor(
    readonly context: DriverContext,
    readonly recovery: Recovery,
    private readonly choices: DriverChoices = {},
  ) {}

  /** The driver for a job. Each kind of job (route, flow, criterion) shares one driver, opened on first use. */
  readonly driverFor = ({ subject }: Job): Driver =>
    this.#drivers.getOrInsertComputed(subject.kind, (name) => {
      const { policies, routes, openDriver = (kind, context) => kind.openDriver(context) } = this.choices;
      const kind = jobKinds(this.context.config, policies, routes).find((one) => one.name === name) as JobKind;
      return this.#resources.use(openDriver(kind, this.context));
    });

  async [Symbol.asyncDispose](): Promise<void> {
    await using _resources = this.#resources;
    // The browsers go first, which spares the drivers closing each of their contexts.
    await this.#ownPools?.[Symbol.asyncDispose]();
  }
}
