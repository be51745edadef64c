import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { targetName } from '../../results/labels.ts';
import type { JobFinding, JobLabel, RouteResult, RunResult } from '../../results/summary-types.ts';
import { day, duration, plural } from '../../system/text.ts';
import { Attachments } from './attachments.tsx';
import { useStableOrder } from './live.ts';
import type { SummaryProps } from './parts.tsx';
import { Badge, Disclosure, facts, Paged, Section } from './parts.tsx';
import type { Filter } from './route-filters.ts';
import { FILTERS, jobsOf, routesByFilter, SHOW_ROUTES, searchFor } from './route-filters.ts';

const STATUSES = ['failed', 'skipped', 'pending', 'passed'] as const;
const TONES = { failed: 'bad', skipped: 'warn', pending: 'plain', passed: 'good' } as const;

interface RoutesProps extends SummaryProps {
  filter: Filter;
  onFilter(filter: Filter): void;
}

/** Every route, with a search and filters. */
export function Routes({ summary, filter, onFilter }: RoutesProps): VNode {
  const [typed, setTyped] = useState('');
  const search = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const show = (): void => {
      setTyped('');
      search.current?.closest('section')?.scrollIntoView();
      search.current?.focus({ preventScroll: true });
    };
    addEventListener(SHOW_ROUTES, show);
    return () => removeEventListener(SHOW_ROUTES, show);
  }, []);

  const groups = useMemo(() => routesByFilter(summary), [summary]);
  const chosen = new Set(groups[filter]);
  const fits = searchFor(typed, summary);
  const found = useStableOrder(groups.all, String).filter((route) => chosen.has(route) && fits(route));
  const offered = new Set<Filter>(['all', ...STATUSES.filter((status) => groups[status].length > 0), filter]);
  return (
    <Section title="Routes">
      <div class="tools">
        <input
          type="search"
          ref={search}
          value={typed}
          placeholder="Search routes, devices, errors and ids"
          aria-label="Search routes"
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
        <fieldset class="filters" aria-label="Filter routes">
          {[...offered].map((name) => (
            <button type="button" key={name} aria-pressed={name === filter} onClick={() => onFilter(name)}>
              {FILTERS[name]} {groups[name].length.toLocaleString()}
            </button>
          ))}
        </fieldset>
      </div>
      {found.length > 0 ? (
        <Paged key={`${filter} ${typed}`} items={found} size={50}>
          {(route) => <RouteRow key={route} route={route} summary={summary} />}
        </Paged>
      ) : (
        <p class="empty" role="status">
          No route matches.
        </p>
      )}
    </Section>
  );
}

function RouteRow({ route, summary }: SummaryProps & { route: string }): VNode {
  const result = summary.results[route];
  const status = result?.status ?? 'pending';
  const { runs, pending } = jobsOf(route, summary);
  const jobs = [...runs, ...pending.map((job) => ({ ...job, status: 'pending' as const }))];
  const hasWarning = runs.some(({ findings }) => findings?.some(isOpenWarning));
  const marks = [result?.flaky && 'flaky', result?.known && 'known', hasWarning && 'warning', result?.reason].filter(
    Boolean,
  );
  const url = summary.appUrl + route;
  const title = (
    <>
      <Badge tone={TONES[status]}>{status}</Badge>
      <span class="what">
        <code>{route}</code>
        {marks.map((mark) => (
          <>
            {' '}
            <Badge tone="plain">{mark}</Badge>
          </>
        ))}
        {jobs.length > 1 &&
          jobs.map((job) => (
            <>
              {' '}
              <Badge tone={TONES[job.status]}>
                {jobName(job, jobs)}: {job.status}
              </Badge>
            </>
          ))}
      </span>
      {result && (
        <span class="muted aside">
          {facts(
            result.section,
            jobs.length === 1 && targetName(result),
            checksOf(result),
            duration(result.durationMs),
          )}
        </span>
      )}
    </>
  );
  return (
    <Disclosure name={`route ${route}`} title={title}>
      {() => (
        <>
          <p>
            {/^https?:/.test(url) && (
              <a href={url} target="_blank" rel="noreferrer">
                {url}
              </a>
            )}
            {result?.failingSince && ` has been failing since ${day(result.failingSince)}.`}
          </p>
          {runs.map((run) => (
            <JobDetails key={`${run.section} ${targetName(run)}`} run={run} route={route} />
          ))}
          {pending.map((job) => (
            <p class="muted">{facts('pending', job.section, targetName(job))}</p>
          ))}
          {!result && <p>{summary.pending.find(({ routes }) => routes.includes(route))?.why}</p>}
        </>
      )}
    </Disclosure>
  );
}

export function JobDetails({ run, route }: { run: RouteResult | RunResult; route: string }): VNode {
  const { status, section, role, httpStatus, attempts, usage, errors = [], findings = [], firstError, note } = run;
  const cost =
    usage &&
    `$${usage.costUsd.toFixed(3)}, ${plural(usage.inputTokens + usage.outputTokens, 'token')}, ${plural(usage.turns, 'turn')}`;
  return (
    <div class="run">
      <p class="muted">
        {facts(
          status,
          section,
          targetName(run),
          role && `as ${role}`,
          checksOf(run),
          httpStatus && `HTTP ${httpStatus}`,
          plural(attempts, 'attempt'),
          cost,
        )}
      </p>
      {errors.map((text) => (
        <p class={`notice ${status === 'failed' ? 'bad' : 'warn'}`}>{text}</p>
      ))}
      {findings.filter(isOpenWarning).map(({ message }) => (
        <p class="notice warn">{message}</p>
      ))}
      {firstError && <p class="notice warn">At first: {firstError}</p>}
      {note && <p>{note}</p>}
      <Attachments owner={run} route={route} />
    </div>
  );
}

function isOpenWarning({ severity, change }: JobFinding): boolean {
  return severity === 'warning' && (change === 'new' || change === 'still');
}

/** By what sets it apart from the route's other jobs. */
function jobName(job: JobLabel, all: JobLabel[]): string {
  const hasOtherSection = all.some(({ section }) => section !== job.section);
  return [hasOtherSection && job.section, targetName(job)].filter(Boolean).join(', ');
}

function checksOf({ passCount, failCount }: Pick<RouteResult, 'passCount' | 'failCount'>): string {
  return passCount + failCount === 0 ? 'no checks ran' : `${passCount}/${passCount + failCount} checks`;
}
