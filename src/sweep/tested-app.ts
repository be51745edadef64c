import type { CriteriaSettings } from '../config/resolve.ts';
import type { Driver, DriverContext } from '../drivers/driver.ts';
import { newDriverContext } from '../drivers/driver-context.ts';
import { configOf, type JobKind, kindOf } from '../planning/job-kinds.ts';
import { usersApp } from '../recovery/app.ts';
import { createRecovery, type Recovery } from '../recovery/recovery.ts';
import type { Job } from '../results/job.ts';
import type { Run } from '../run/run.ts';

export type OpenDriver = (kind: JobKind, context: DriverContext) => Driver;

/** One version of the app, with the browsers and sessions that test it. They stay open until it is disposed of. */
export class TestedApp implements AsyncDisposable {
  readonly #resources = new AsyncDisposableStack();
  readonly #drivers = new Map<JobKind, Driver>();

  /** The app in the user's checkout. A dev server that has to be started for it is stopped on disposal. */
  static ofUser(
    run: Run,
    options: { note?(text: string): void; openDriver?: OpenDriver; criteria?: CriteriaSettings } = {},
  ): TestedApp {
    const { state, children, redactor } = run;
    const config = { ...run.config, criteria: options.criteria };
    const recovery = createRecovery(config, usersApp(config, children, state.devServerLog), options.note);
    const app = new TestedApp(newDriverContext(config, state, children, redactor), recovery, options.openDriver);
    app.#resources.use(recovery);
    return app;
  }

  constructor(
    readonly context: DriverContext,
    readonly recovery: Recovery,
    private readonly openDriver: OpenDriver = (kind, context) => kind.openDriver(context),
  ) {}

  /** Each kind of job has one driver, which is opened for its first job. */
  readonly driverFor = (job: Job): Driver =>
    this.#drivers.getOrInsertComputed(kindOf(job), (kind) =>
      this.#resources.use(this.openDriver(kind, { ...this.context, config: configOf(kind, this.context.config) })),
    );

  [Symbol.asyncDispose](): Promise<void> {
    return this.#resources.disposeAsync();
  }
}
