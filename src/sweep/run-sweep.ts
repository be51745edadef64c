import type { Config } from '../config/resolve.ts';
import { redactorFor } from '../config/secrets.ts';
import { messageOf, SetupError } from '../config/setup-error.ts';
import { withheldFromClaude } from '../drivers/claude/invocation.ts';
import { createNotifier } from '../notify/notifier.ts';
import { keepAwake } from '../recovery/keep-awake.ts';
import { createRecovery } from '../recovery/recovery.ts';
import { logTo } from '../report/log.ts';
import type { Reporter, SweepEvent } from '../results/events.ts';
import { type Background, summarize } from '../results/summary.ts';
import type { Summary } from '../results/summary-types.ts';
import { foldEvents, type Listener, type Sweep } from '../results/sweep.ts';
import { clearArtifacts } from '../state/artifacts.ts';
import { readBackground } from '../state/background.ts';
import { boundedLog } from '../state/bounded-log.ts';
import { isRequested, readGuidance, withdraw } from '../state/control.ts';
import { type StateFolder, stateFolder } from '../state/folder.ts';
import { newSweepId, readBaseline } from '../state/history.ts';
import { Journal, readSweep, replaceJournal } from '../state/journal.ts';
import { acquireLock, type Lock } from '../state/lock.ts';
import { runLoop } from '../wrapper/loop.ts';
import { workerCount } from '../wrapper/plan.ts';
import type { End } from '../wrapper/watch.ts';
import { conclude, retire } from './conclude.ts';
import { checkDriver, openDriver } from './drivers.ts';
import { type Intent, intentOf, type Wishes } from './intent.ts';
import { Recorder } from './recorder.ts';
import { keepStateFiles } from './state-files.ts';

export interface RunOptions extends Wishes {
  bail?: boolean;
  /** The path of another run's `summary.json`. */
  baseline?: string;
  signal?: AbortSignal;
  listeners?: Listener[];
  openDriver?: typeof openDriver;
}

const LOG_BYTES = 10 * 1024 * 1024;

/** One start of the runner, from the lock to the reports. Rejects with a `SetupError` if it cannot start. */
export async function runConfig(config: Config, options: RunOptions): Promise<{ sweep: Sweep; summary: Summary }> {
  const state = stateFolder(config.stateDir);
  const baseline = options.baseline ? readBaseline(options.baseline) : undefined;
  await checkDriver(config);
  await using lock = await acquireLock(state.dir);

  const warnings = [...config.warnings];
  const warn = (text: string): void => void warnings.push(text);
  const previous = readSweep(state.journal, warn);
  const intent = intentOf(config, options, previous);
  const { sweep, opening, background } = open(config, state, intent, previous, warn);
  if (isRequested(state, 'stop')) warn('A .stop file was left from earlier, and has been removed.');
  withdraw(state, 'stop');
  if (options.fresh) withdraw(state, 'pause');
  if (config.driver === 'claude' && readGuidance(state)) warn(`claude still gets the guidance in ${state.guidance}.`);
  const withheld = config.driver === 'claude' && withheldFromClaude(config);
  if (withheld) warn(withheld);

  using journal = new Journal(state.journal);
  const recorder = new Recorder(sweep, journal, redactorFor(config), lock.lost);
  const { record } = recorder;
  const notifier = createNotifier(config, () => summarize(sweep, background), record);
  recorder.listen(
    logTo(boundedLog(state.log, LOG_BYTES)),
    keepStateFiles(state, sweep, background, lock.lost),
    notifier.listener,
    ...(options.listeners ?? []),
    ...config.reporters.map(isolated),
  );
  for (const event of opening) recorder.announce(event);
  if (intent.continues) intent.opening.forEach(record);
  const workers = workerCount(config, intent.due.length);
  record({ type: 'run-started', resumed: intent.continues !== undefined, workers, filter: intent.filter, baseline });
  for (const text of warnings) record({ type: 'note', level: 'warning', text });

  const end = await sweepDueJobs(config, options, state, lock, recorder);
  record({ type: 'run-ended', ...end });
  const summary = summarize(sweep, background);
  if (!lock.lost.aborted) {
    await conclude(state, sweep, summary, (text) => record({ type: 'note', level: 'warning', text }));
    withdraw(state, 'stop');
    withdraw(state, 'pause');
  }
  await Promise.all([notifier.close(options.signal), recorder.drain()]);
  return { sweep, summary };
}

/** The sweep to work on. A new one takes the journal over only once the old one is safe in the history. */
function open(
  config: Config,
  state: StateFolder,
  { continues, opening }: Intent,
  previous: Sweep | undefined,
  warn: (text: string) => void,
): { sweep: Sweep; opening: SweepEvent[]; background: Background } {
  if (continues) return { sweep: continues, opening: [], background: readBackground(config, warn) };

  const at = Date.now();
  const id = newSweepId(at);
  const events = opening.map((event): SweepEvent => ({ ...event, sweep: id, at }));
  try {
    if (previous) retire(previous, config);
    const background = readBackground(config, warn);
    replaceJournal(state.journal, events);
    clearArtifacts(state);
    return { sweep: foldEvents(events) as Sweep, opening: events, background };
  } catch (error) {
    if (error instanceof SetupError) throw error;
    throw new SetupError(`The state folder ${state.dir} cannot be written (${messageOf(error)}). Is the disk full?`);
  }
}

/** All that is started in here has ended when it returns. */
async function sweepDueJobs(
  config: Config,
  options: RunOptions,
  state: StateFolder,
  { children }: Lock,
  { sweep, record, broken }: Recorder,
): Promise<End> {
  const note = (level: 'info' | 'detail') => (text: string) => record({ type: 'note', level, text });
  const interrupt = AbortSignal.any([broken, ...(options.signal ? [options.signal] : [])]);
  try {
    await using _awake = await keepAwake(children, note('detail'));
    await using recovery = createRecovery(config, { children, logFile: state.devServerLog, note: note('info') });
    await using driver = (options.openDriver ?? openDriver)(config, state, children);
    const end = await runLoop({ config, sweep, record, driver, recovery, bail: options.bail, interrupt });
    return broken.aborted ? { ending: 'halted', detail: broken.reason } : end;
  } catch (error) {
    // Whatever this is, it must end in a mail and a report like any other halt.
    note('detail')(error instanceof Error ? `${error.stack}` : `${error}`);
    return { ending: 'halted', detail: broken.reason ?? `The runner met an error: ${messageOf(error)}` };
  }
}

/** A reporter gets a copy of each event, and no sight of the sweep, so that it cannot change either. */
function isolated(reporter: Reporter): Listener {
  return (event) => reporter(structuredClone(event));
}
