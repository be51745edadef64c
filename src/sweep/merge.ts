import { cpSync, existsSync, mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../config/resolve.ts';
import { shardDifference } from '../planning/shards.ts';
import type { EventOf, Shard, SweepEvent } from '../results/events.ts';
import { toPlannedJob } from '../results/job.ts';
import { describeBase } from '../results/labels.ts';
import { progressOf } from '../results/progress.ts';
import { summarize } from '../results/summary.ts';
import { toSummaryJson } from '../results/summary-json.ts';
import type { Summary } from '../results/summary-types.ts';
import { dueCount, foldEvents, isSameBase, type Sweep } from '../results/sweep.ts';
import { clearArtifacts } from '../state/artifacts.ts';
import { compareFolder, folderOfRun, type StateFolder, stateFolder } from '../state/folder.ts';
import { newSweepId, readBaseline, readComparisonData } from '../state/history.ts';
import { readEvents, readSweep, replaceJournal } from '../state/journal.ts';
import { acquireLock } from '../state/lock.ts';
import { SetupError } from '../system/errors.ts';
import { replaceJson } from '../system/files.ts';
import { archiveSweep, finishSweep } from './finish.ts';

interface ShardFolder {
  state: StateFolder;
  events: SweepEvent[];
  sweep: Sweep;
  shard: Shard;
}

type Warn = (text: string) => void;

/** Joins shards' state folders into one sweep. If a shard is missing or unfinished, the merged sweep counts as halted. */
export async function mergeShards(
  folders: string[],
  paths: Pick<Config, 'stateDir' | 'configDir'>,
  { baseline: baselineFile, warn }: { baseline?: string; warn: Warn },
): Promise<{ sweep: Sweep; summary: Summary; state: StateFolder }> {
  const baseline = baselineFile ? readBaseline(baselineFile) : undefined;
  const parts = folders
    .flatMap((folder) => readShard(folder, warn) ?? [])
    .sort((a, b) => a.shard.index - b.shard.index);
  const state = folderOfRun(paths.stateDir, parts[0]?.sweep.base ? 'compare' : 'sweep');
  checkShardsMatch(parts, state);
  const apps = new Set(parts.map(({ sweep }) => sweep.appUrl));
  if (apps.size > 1)
    warn(`The shards swept different addresses, which are treated as one app: ${[...apps].join(', ')}`);

  await using _lock = await acquireLock(state.root);
  mkdirSync(state.dir, { recursive: true });
  const events = mergedEvents(parts, baseline);
  const sweep = foldEvents(events) as Sweep;
  const previous = readSweep(state.journal);
  // Merging the same shards again replaces the earlier merge, so that the sweep is not compared with itself.
  if (previous && previous.startedAt !== sweep.startedAt) archiveSweep(previous, paths);
  const comparisonData = readComparisonData(paths, warn);
  replaceJournal(state.journal, events);
  clearArtifacts(state);
  for (const { artifacts } of parts.map((part) => part.state)) {
    if (existsSync(artifacts)) cpSync(artifacts, state.artifacts, { recursive: true });
  }

  const summary = summarize(sweep, comparisonData);
  await finishSweep(state, sweep, summary, warn);
  replaceJson(state.summary, toSummaryJson(summary));
  replaceJson(state.progress, progressOf(sweep));
  return { sweep, summary, state };
}

function readShard(folder: string, warn: Warn): ShardFolder | undefined {
  const states = [folder, join(folder, '.runner')].flatMap((root) => [stateFolder(root), compareFolder(root)]);
  const stored = states.flatMap((state) => {
    const events = existsSync(state.journal) ? [...readEvents(state.journal, warn)] : [];
    const sweep = foldEvents(events);
    return sweep ? [{ state, events, sweep }] : [];
  });
  // A state folder may hold both a sweep and a comparison.
  const [latest] = stored.sort((a, b) => b.sweep.updatedAt - a.sweep.updatedAt);
  if (!latest) return void warn(`${folder} holds no sweep: it has no events.jsonl that can be read.`);
  const { state, events, sweep } = latest;
  if (!sweep.shard) throw new SetupError(`${folder} holds a sweep that was not started with --shard.`);
  if (sweep.isPlanLost) {
    throw new SetupError(`The plan in ${state.journal} is damaged, so routes could be missing. Run that shard again.`);
  }
  return { state, events, sweep, shard: sweep.shard };
}

function checkShardsMatch(parts: ShardFolder[], target: StateFolder): asserts parts is [ShardFolder, ...ShardFolder[]] {
  const [first] = parts;
  if (!first) throw new SetupError("None of the folders holds a sweep. Give the shards' state folders.");
  for (const [index, part] of parts.entries()) {
    const { state, shard, sweep } = part;
    const before = parts[index - 1];
    if (existsSync(target.dir) && realpathSync(state.dir) === realpathSync(target.dir)) {
      throw new SetupError(`${state.dir} is the folder to merge into. Move that shard's folder elsewhere first.`);
    }
    const driver = sweep.driver !== first.sweep.driver && `driver (${sweep.driver}, against ${first.sweep.driver})`;
    const base = !isSameBase(sweep.base, first.sweep.base) && `base (${baseOf(sweep)}, against ${baseOf(first.sweep)})`;
    const difference = base || driver || shardDifference(shard, first.shard);
    if (difference) {
      throw new SetupError(
        `${state.dir} and ${first.state.dir} come from different sweeps. They differ in: ${difference}.`,
      );
    }
    if (sweep.commit && first.sweep.commit && sweep.commit !== first.sweep.commit) {
      throw new SetupError(`${state.dir} and ${first.state.dir} come from different commits.`);
    }
    if (before?.shard.index === shard.index) {
      throw new SetupError(
        `Shard ${shard.index}/${shard.count} was given twice: ${before.state.dir} and ${state.dir}. Leave one out.`,
      );
    }
  }
}

function baseOf({ base }: Sweep): string {
  return base ? describeBase(base) : 'none';
}

/** Builds one journal from the final results of all shards, sorted by time. */
function mergedEvents(parts: [ShardFolder, ...ShardFolder[]], baseline: Sweep['baseline']): SweepEvent[] {
  const [first] = parts;
  const startedAt = Math.min(...parts.map(({ sweep }) => sweep.startedAt));
  const endedAt = Math.max(...parts.map(({ sweep }) => sweep.updatedAt));
  const stamp = { sweep: newSweepId(startedAt, first.sweep.id.slice(-4)), at: startedAt };
  const started = first.events.find((event) => event.type === 'sweep-started') as EventOf<'sweep-started'>;
  const workers = parts.reduce((total, { sweep }) => total + sweep.run.workers, 0);
  const problem = whyIncomplete(parts);
  const { commit } = first.sweep;
  const uncommitted = [...new Set(parts.flatMap(({ sweep }) => sweep.uncommitted ?? []))];
  const checkout = commit && parts.every(({ sweep }) => sweep.uncommitted) ? { commit, uncommitted } : undefined;

  return [
    { ...started, ...stamp, shard: undefined },
    { type: 'planned', ...stamp, jobs: parts.flatMap(({ sweep }) => [...sweep.jobs.values()].map(toPlannedJob)) },
    { type: 'run-started', ...stamp, resumed: false, workers, baseline: baseline ?? first.sweep.baseline, checkout },
    ...parts
      .flatMap(eventsToKeep)
      .sort((a, b) => a.at - b.at)
      .flatMap(({ events }) => events.map((event) => ({ ...event, sweep: stamp.sweep }))),
    { type: 'run-ended', ...stamp, at: endedAt, ending: problem ? 'halted' : 'finished', detail: problem, checkout },
  ];
}

/** A shard's result, cost and incident events. An incident's start and end are grouped, to stay adjacent in a sort. */
function eventsToKeep({ events, sweep }: ShardFolder): { at: number; events: SweepEvent[] }[] {
  const groups: { at: number; events: SweepEvent[] }[] = [];
  let incident: SweepEvent[] = [];
  for (const event of events) {
    if (isKept(event, sweep)) groups.push({ at: event.at, events: [event] });
    if (event.type === 'incident-started') incident = [event];
    if (event.type === 'incident-ended') groups.push({ at: event.at, events: [...incident, event] });
  }
  return groups;
}

function isKept(event: SweepEvent, sweep: Sweep): boolean {
  switch (event.type) {
    case 'job-finished':
      return sweep.results.get(event.job) === event.result;
    case 'attempt-ended':
      return event.usage !== undefined;
    case 'role-parked':
      return sweep.parked.has(event.role);
    // The merged sweep gets new events of these types. Incidents are kept in pairs by `eventsToKeep`.
    case 'sweep-started':
    case 'planned':
    case 'run-started':
    case 'run-ended':
    case 'incident-started':
    case 'incident-ended':
    // A review has no shards.
    case 'job-compared':
    case 'comparison-ended':
    case 'base-swept':
    // These events matter only while a run is in progress.
    case 'selected':
    case 'worker-started':
    case 'worker-stopped':
    case 'attempt-started':
    case 'agent-step':
    case 'jobs-reopened':
    case 'waiting':
    case 'paused':
    case 'continued':
    case 'note':
      return false;
  }
}

function whyIncomplete(parts: [ShardFolder, ...ShardFolder[]]): string | undefined {
  const { count } = parts[0].shard;
  const problems = Array.from({ length: count }, (_, index) => {
    const part = parts.find(({ shard }) => shard.index === index + 1);
    if (!part) return `Shard ${index + 1}/${count} is missing.`;
    return dueCount(part.sweep) > 0
      ? `Shard ${index + 1}/${count} did not finish. ${part.sweep.detail ?? ''}`.trim()
      : '';
  });
  return problems.filter(Boolean).join('\n') || undefined;
}
