import { accountOf } from '../../config/accounts.ts';
import type { EventOf, SweepEvent } from '../../results/events.ts';
import type { Job, JobResult } from '../../results/job.ts';
import { dueJobs, sweepOfJobs } from '../../results/sweep.ts';
import type { Run } from '../../run/run.ts';
import type { RunEnd } from '../../run/run-control.ts';
import { EventRecorder } from '../../sweep/event-recorder.ts';
import { type SweepJobsOptions, sweepJobs } from '../../sweep/sweep-jobs.ts';
import { TestedApp } from '../../sweep/tested-app.ts';
import { stepsOf } from '../probe.ts';
import type { Version } from '../version.ts';
import type { Look, Seen } from './look.ts';
import { ProbeDriver } from './probe-driver.ts';

/** The comparison cannot go on: it was stopped or interrupted, or one version stays down. */
export class ComparisonEnded extends Error {
  constructor(readonly end: RunEnd) {
    super(end.detail);
  }
}

interface LookerOptions extends SweepJobsOptions {
  /** The jobs of a role that cannot sign in get no result, and the comparison goes on. */
  mayLockOut?: boolean;
}

/** Looks at one version. Each call is a sweep of its own, and so has workers, sign-in and recovery from outages. */
export class Looker implements AsyncDisposable {
  readonly #driver: ProbeDriver;
  readonly #app: TestedApp;
  /** These roles open one page at a time, in the same order on both versions. Their pages may list the latest visits. */
  readonly #orderedRoles = new Set<string>();

  constructor(
    private readonly run: Run,
    readonly version: Version,
    /** The comparison's recorder. */
    private readonly recorder: EventRecorder,
    private readonly mustFinish?: boolean,
  ) {
    this.#driver = new ProbeDriver(version);
    this.#app = new TestedApp(version.context, version.recovery, { openDriver: () => this.#driver });
  }

  /**
   * With `isCareful`, the looks are taken one at a time and in new sessions, so that both versions get the same history.
   * With `isAfterWrite`, sessions are kept, since they may hold a cart, and a role may have lost its account.
   */
  async look(looks: Look[], { isCareful = false, confirmsError = false, isAfterWrite = false } = {}): Promise<Seen[]> {
    const driver = this.#driver;
    const jobs = looks.map((look, index) => this.#jobOf(look, index));
    // The base gets more visits than the head, and a server's status page counts the connections that are left from them.
    if (confirmsError) await driver.closeIdleTabs();
    driver.renewsSessions = isCareful && !isAfterWrite;
    for (const [index, { id }] of jobs.entries()) driver.looks.set(id, { ...(looks[index] as Look) });
    try {
      const results = await this.sweep(jobs, this.#app, { oneAtATime: isCareful, mayLockOut: isAfterWrite });
      return jobs.map((job) => {
        const { seen, onBase = seen } = driver.looks.get(job.id) ?? {};
        if (onBase?.hasVaried && job.role) this.#orderedRoles.add(job.role);
        const result = results.get(job.id);
        return result ? this.#seenOf(job, result) : { obstacle: `${job.role} cannot sign in` };
      });
    } finally {
      driver.looks.clear();
    }
  }

  /** Sweeps jobs on this version. Its incidents become the comparison's. Rejects with `ComparisonEnded` if it ends early. */
  async sweep(
    jobs: Job[],
    app: TestedApp,
    { mayLockOut, ...options }: LookerOptions = {},
  ): Promise<Map<string, JobResult>> {
    await this.version.activate?.();
    const { run, mustFinish, recorder: outer } = this;
    const { side, context } = this.version;
    const { appUrl, appName, driver } = context.config;
    const sweep = sweepOfJobs({ sweep: outer.sweep.id, at: Date.now(), appUrl, appName, driver }, jobs);
    const recorder = new EventRecorder(sweep, { redact: context.redact, lockLost: run.lockLost });
    recorder.listen((event) => (mayLockOut && event.type === 'role-parked' ? undefined : this.#passOn(event)));
    const { end } = await sweepJobs(run, jobs, app, {
      ...options,
      mustFinish,
      keepsData: true,
      recorder,
      signal: outer.broken,
    });
    if (outer.broken.aborted) throw new ComparisonEnded({ ending: 'halted', detail: outer.broken.reason });
    const isOnlyLockedOut = end.ending === 'halted' && dueJobs(sweep).every(({ role }) => sweep.parked.has(role));
    if (end.ending === 'finished' || (mayLockOut && isOnlyLockedOut)) return sweep.results;
    throw new ComparisonEnded(
      end === run.control.end ? end : { ...end, detail: end.detail && `On the ${side}: ${end.detail}` },
    );
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#driver[Symbol.asyncDispose]();
  }

  #jobOf({ probe: { job, section, path, action } }: Look, index: number): Job {
    const { config, redact } = this.version.context;
    const { role } = accountOf(config, section);
    return {
      id: `${index}`,
      subject: { kind: 'route', name: redact(path[this.version.side]) },
      section,
      role,
      lock: this.#orderedRoles.has(role) ? role : undefined,
      browser: job.browser,
      device: job.device,
      hasSideEffects: action?.kind === 'sign-out' || undefined,
    };
  }

  #seenOf({ id, role }: Job, { status, reason, errors: [detail = ''] }: JobResult): Seen {
    const { probe, seen } = this.#driver.looks.get(id) ?? {};
    if (status !== 'skipped') return seen ?? {};
    if (!probe || (reason !== 'timeout' && reason !== 'crashed')) return { obstacle: detail };
    // The scheduler has ruled out an outage, so a page that hangs on one version only is a difference.
    const { appUrl } = this.version.context.config;
    const url = appUrl + probe.path[this.version.side];
    const nothing = { status: 0, asksToSignIn: false, faults: [], held: [], dialogs: [] };
    return { capture: { appUrl, role, openedUrl: url, url, ...nothing }, obstacle: detail };
  }

  /** The log lists every probe, since the report names only those that differ. */
  #log({ job, result }: EventOf<'job-finished'>): void {
    const { probe, seen = {} } = this.#driver.looks.get(job) ?? {};
    const { side, context } = this.version;
    const end = seen.isSame ? 'as on the base' : (seen.capture?.status ?? seen.obstacle ?? 'fetched');
    if (probe) this.run.log(context.redact(`${side}: ${stepsOf(probe).join(' ')} -> ${end} (${result.durationMs} ms)`));
  }

  #passOn(event: SweepEvent): void {
    const { record } = this.recorder;
    const on = `On the ${this.version.side}:`;
    if (event.type === 'incident-started' || event.type === 'role-parked' || event.type === 'waiting')
      record({ ...event, detail: `${on} ${event.detail}` });
    else if (/^(incident-ended|paused|continued)$/.test(event.type)) record(event);
    else if (event.type === 'job-finished') this.#log(event);
    else if (event.type === 'note') record({ ...event, level: event.level === 'info' ? 'detail' : event.level });
  }
}
