import { mkdirSync } from 'node:fs';
import type { Config } from '../config/resolve.ts';
import { createRedactor } from '../config/secrets.ts';
import { removeAbandonedCopies } from '../copy/slot.ts';
import { channelsOf, type Outboxes, type OutboxSettings, openOutboxes } from '../notify/notifier.ts';
import { keepAwake } from '../recovery/keep-awake.ts';
import type { RunKind, RunProgress } from '../results/progress.ts';
import { folderOfRun, type StateFolder } from '../state/folder.ts';
import { acquireLock, type Lock } from '../state/lock.ts';
import { isRequested, withdraw } from '../state/requests.ts';
import type { Children } from '../system/children.ts';
import { messageOf } from '../system/errors.ts';
import { boundedLog } from '../system/files.ts';
import { guardAgainstOrphans } from '../system/orphan-guard.ts';
import type { Redactor } from '../system/redactor.ts';
import { clockTime } from '../system/text.ts';
import { type Delay, RunControl, type RunEnd } from './run-control.ts';

export interface RunOptions {
  /** Interrupts the run. */
  signal?: AbortSignal;
  /** The `--fresh` flag. Here it removes any pause request that an earlier run left behind. */
  fresh?: boolean;
  /** Shows a message to the user. Secrets are already masked. */
  say?(text: string): void;
  /** A state folder to use instead of the config's. */
  stateDir?: string;
}

const MAX_LOG_BYTES = 10 * 1024 * 1024;
/** The kinds of run that send notifications. During the others, the user is at the terminal. */
const SENDS_NOTIFICATIONS: RunKind[] = ['sweep', 'compare', 'review', 'fix'];

export const LOCK_LOST = 'Another process has taken over the lock on the state folder.';

/** Locks the state folder for one command. Rejects with a `SetupError` if another run holds the lock. */
export async function openRun(config: Config, kind: RunKind, options: RunOptions = {}): Promise<Run> {
  const { stateDir = config.stateDir, fresh } = options;
  const startedAt = new Date().toISOString();
  const progress: RunProgress = { kind, appName: config.appName, state: 'running', startedAt };
  await using resources = new AsyncDisposableStack();
  const lock = resources.use(await acquireLock(stateDir, progress));
  const state = folderOfRun(stateDir, kind);

  // A request to stop or pause is meant for one run, and must not reach the next.
  const wasStopLeft = isRequested(state, 'stop');
  withdraw(state, 'stop');
  if (fresh) withdraw(state, 'pause');
  resources.defer(() => {
    if (!lock.lost.aborted) for (const request of ['stop', 'pause'] as const) withdraw(state, request);
  });
  resources.use(guardAgainstOrphans(lock.children.mark));

  const run = new Run(config, { lock, progress, state, options });
  resources.use(run.control);
  resources.use(await keepAwake(lock.children, run.log));
  if (wasStopLeft) run.warn('A .stop file was left by an earlier run, and has been removed.');
  await removeAbandonedCopies(stateDir).catch((error) =>
    run.warn(`A copy of the app that an earlier run left could not be removed: ${messageOf(error)}`),
  );
  return run.own(resources.move());
}

/** One running command: its lock on the state folder, its log, budget, child processes and notifications. */
export class Run implements AsyncDisposable {
  readonly control: RunControl;
  readonly children: Children;
  readonly redactor: Redactor;
  /** Aborts if the user interrupts the run, or if the lock is lost. */
  readonly signal: AbortSignal;
  /** Aborts if another process takes over the lock. After that, nothing may be written to the state folder. */
  readonly lockLost: AbortSignal;

  readonly #lock: Lock;
  readonly #options: RunOptions;
  readonly #resources = new AsyncDisposableStack();
  readonly #outboxes: Outboxes[] = [];
  readonly #delayListeners: ((delay: Delay) => void)[] = [];
  #progress: RunProgress;
  #state: StateFolder;
  #appendToLog: (text: string) => void;

  constructor(
    readonly config: Config,
    parts: { lock: Lock; progress: RunProgress; state: StateFolder; options: RunOptions },
  ) {
    const { lock, state, options } = parts;
    this.#lock = lock;
    this.#options = options;
    this.#progress = parts.progress;
    this.#state = state;
    this.#appendToLog = openLog(state);
    this.children = lock.children;
    this.lockLost = lock.lost;
    this.redactor = createRedactor(config);
    this.signal = AbortSignal.any([lock.lost, ...(options.signal ? [options.signal] : [])]);
    this.control = new RunControl(config, { state, interrupt: this.signal, announce: this.announceDelay });
  }

  get kind(): RunKind {
    return this.#progress.kind;
  }

  /** The folder in which this kind of run keeps its results and its log. */
  get state(): StateFolder {
    return this.#state;
  }

  /** Starts the command's second part, such as the fix after a sweep. Both share the lock, the budget and `until`. */
  continueAs(kind: RunKind): void {
    this.#state = folderOfRun(this.#state.root, kind);
    this.#appendToLog = openLog(this.#state);
    this.updateProgress({ kind, sweep: undefined, activity: undefined });
  }

  /** Writes to `runner.log` only. */
  readonly log = (text: string, at: number = Date.now()): void => {
    const time = new Date(at).toISOString();
    this.#appendToLog(`${text.replace(/^/gm, `${time} `)}\n`);
  };

  /** Shows a message to the user, and logs it. */
  readonly say = (text: string): void => {
    const masked = this.redactor.redact(text);
    this.#options.say?.(masked);
    this.log(masked);
  };

  readonly warn = (text: string): void => this.say(`Warning: ${text}`);

  /** Prints the step that is about to start. `claude-runner status` shows the same text. */
  begin(activity: string): void {
    this.say(activity);
    this.updateProgress({ activity: this.redactor.redact(activity) });
  }

  updateProgress(fields: Partial<RunProgress>): void {
    this.#progress = { ...this.#progress, ...fields };
    this.#lock.publish(this.#progress);
  }

  /** Tells the user and `status` that a pause or a wait has begun or ended. */
  readonly announceDelay = (delay: Delay): void => {
    this.say(describeDelay(delay));
    const wait = delay.type === 'waiting' ? delay : undefined;
    this.updateProgress({
      state: delay.type === 'continued' ? 'running' : delay.type,
      detail: wait && this.redactor.redact(wait.detail),
      waitingUntil: wait && new Date(wait.until).toISOString(),
    });
    for (const listener of this.#delayListeners) listener(delay);
  };

  onDelay(listener: (delay: Delay) => void): void {
    this.#delayListeners.push(listener);
  }

  /** Opens a notification queue for each configured channel (mail, webhook). They are closed when the run ends. */
  openOutboxes(settings: OutboxSettings): Outboxes {
    const channels = SENDS_NOTIFICATIONS.includes(this.kind) ? channelsOf(this.config) : [];
    const outboxes = openOutboxes(channels, settings);
    this.#outboxes.push(outboxes);
    return outboxes;
  }

  /** Sends the notifications that are still queued, within a time limit. */
  async closeOutboxes(): Promise<void> {
    await Promise.all(this.#outboxes.splice(0).map((outboxes) => outboxes.close(this.#options.signal)));
  }

  /** Turns an error that ended the run into a `RunEnd`, so even an internal bug gets a report and a notification. */
  endAfter(error: unknown): RunEnd {
    if (this.lockLost.aborted) return { ending: 'halted', detail: LOCK_LOST };
    if (this.signal.aborted) return { ending: 'interrupted' };
    if (this.control.end) return this.control.end;
    this.log(this.redactor.redact(`${error instanceof Error ? error.stack : error}`));
    return { ending: 'halted', detail: `claude-runner hit an internal error: ${messageOf(error)}` };
  }

  /** Disposes of `resources` when the run ends. */
  own(resources: AsyncDisposable): this {
    this.#resources.use(resources);
    return this;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await using _resources = this.#resources;
    await this.closeOutboxes();
  }
}

function openLog(state: StateFolder): (text: string) => void {
  mkdirSync(state.dir, { recursive: true });
  return boundedLog(state.log, MAX_LOG_BYTES);
}

function describeDelay(delay: Delay): string {
  if (delay.type === 'waiting') return `${delay.detail} Waiting until ${clockTime(delay.until)}.`;
  return delay.type === 'paused' ? 'Paused. To continue, run: claude-runner resume' : 'Resumed.';
}
