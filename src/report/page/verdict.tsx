import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import {
  countSubjects,
  describeBase,
  describeHead,
  describePartial,
  describeUsage,
  hasOneJobEach,
  nounsFor,
  scopeOfSummary,
} from '../../results/labels.ts';
import { sum } from '../../results/statistics.ts';
import type { Changes } from '../../results/summary-types.ts';
import { duration, plural } from '../../system/text.ts';
import type { SweepView } from '../view.ts';
import { ViewContext } from './live.ts';
import { Badge, Bar, facts, moment, StateBadge } from './parts.tsx';
import type { Filter } from './route-filters.ts';
import { FILTERS, routesByFilter } from './route-filters.ts';

const TILES: [keyof Changes & Filter, string][] = [
  ['newlyFailing', 'bad'],
  ['stillFailing', 'bad'],
  ['fixed', 'good'],
  ['notChecked', 'warn'],
  ['flaky', 'warn'],
  ['slower', 'warn'],
];
const COMPARISON_TILES: [Filter, string][] = [
  ['failed', 'bad'],
  ['passed', 'good'],
  ['notChecked', 'warn'],
];
const NEED_A_PAST: Filter[] = ['stillFailing', 'fixed', 'slower'];

interface VerdictProps {
  sweep: SweepView;
  isStale: boolean;
  onPick(filter: Filter): void;
}

/** The header of a sweep's report: the headline, and tiles that count new failures, fixes and other changes. */
export function Verdict({ sweep: { summary, headline, tone }, isStale, onPick }: VerdictProps): VNode {
  const { live } = useContext(ViewContext);
  const { appName, state, detail, driver, commit, usage, jobs, base, comparedWith } = summary;
  const scope = scopeOfSummary(summary);
  const nouns = nounsFor(scope);
  const checks = sum(summary.results, ({ passCount, failCount }) => passCount + failCount);
  const comparison = base
    ? `Both versions get the same actions. The base, ${describeBase(base)}, counts as correct.`
    : {
        nothing: 'This is the first sweep, so there is nothing to compare with.',
        history: `Compared with each ${nouns.one}'s last result.`,
        baseline: 'Compared with the baseline.',
      }[comparedWith];
  const incident = summary.incidents.find(({ durationMs }) => durationMs === undefined);
  const tiles = base
    ? COMPARISON_TILES
    : TILES.filter(([filter]) => comparedWith !== 'nothing' || !NEED_A_PAST.includes(filter));
  const groups = routesByFilter(summary);
  return (
    <>
      <p class="app">
        <b>{appName}</b>
        <span class="muted">{describeHead(summary)}</span>
        {!isStale && <StateBadge state={state} />}
        {live?.isEarlier && <Badge tone="warn">an earlier sweep</Badge>}
      </p>
      <h1 class={tone}>{headline}</h1>
      <p class="muted">
        {facts(
          moment(summary.startedAt),
          duration(summary.durationMs),
          !base && `${driver} driver`,
          !hasOneJobEach(scope) && `${plural(jobs.total, 'job')} over ${countSubjects(scope)}`,
          plural(checks, 'check'),
          commit?.slice(0, 7),
          base?.commit && summary.uncommitted?.length && 'with uncommitted changes',
          describeUsage(usage),
        )}
      </p>
      {incident && !live?.isEarlier && (
        <p class="notice bad">
          Incident since {moment(incident.startedAt)}: {incident.detail}
        </p>
      )}
      {detail && detail !== incident?.detail && <p class={`notice ${state === 'halted' ? 'bad' : 'warn'}`}>{detail}</p>}
      {summary.partial && <p class="notice warn">{describePartial(summary)}</p>}
      <Bar shares={{ good: jobs.passed, bad: jobs.failed, warn: jobs.skipped, none: jobs.pending }} />
      <div class="tiles">
        {tiles.map(([filter, tileTone]) => (
          <button
            type="button"
            class={`tile ${groups[filter].length > 0 ? tileTone : 'none'}`}
            onClick={() => onPick(filter)}
          >
            <b>{groups[filter].length.toLocaleString()}</b>{' '}
            {filter === 'newlyFailing' && comparedWith === 'nothing' ? 'Failing' : FILTERS[filter]}
          </button>
        ))}
      </div>
      <p class="muted small">
        {comparison} {!hasOneJobEach(scope) && `The tiles above count ${nouns.all}, not jobs.`}
      </p>
    </>
  );
}
