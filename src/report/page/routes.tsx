import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { isKnown, type SubjectResults, subjectsNamed } from '../../results/by-subject.ts';
import { nounsFor, scopeOfSummary, targetName } from '../../results/labels.ts';
import { hasSteps } from '../../results/subject.ts';
import { duration, plural } from '../../system/text.ts';
import { isOpenWarning } from '../gallery.ts';
import { useStableOrder } from './live.ts';
import type { SummaryProps } from './parts.tsx';
import { Badge, Disclosure, facts, Paged, Section } from './parts.tsx';
import { checksOf, jobName, RouteDetails } from './route-details.tsx';
import type { Filter } from './route-filters.ts';
import { FILTERS, jobsOf, routesByFilter, SHOW_ROUTES, searchFor } from './route-filters.ts';

const STATUSES = ['failed', 'skipped', 'pending', 'passed'] as const;
const TONES = { failed: 'bad', skipped: 'warn', pending: 'plain', passed: 'good' } as const;

interface RoutesProps extends SummaryProps {
  filter: Filter;
  onFilter(filter: Filter): void;
}

/** Every route and flow, with a search and filters. */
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
  const scope = scopeOfSummary(summary);
  const nouns = nounsFor(scope);
  const isMixed = scope.routes > 0 && scope.flows > 0;
  const subjects = subjectsNamed(found, summary);
  // Flows have a list of their own, so that they are not pages away behind hundreds of routes.
  const lists = Object.entries({ Flows: subjects.filter(hasSteps), Routes: subjects.filter((one) => !hasSteps(one)) });
  return (
    <Section title={nouns.title}>
      <div class="tools">
        <input
          type="search"
          ref={search}
          value={typed}
          placeholder={`Search ${nouns.all.replace(' and', ',')}, devices, errors and ids`}
          aria-label={`Search ${nouns.all}`}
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
      {lists.map(
        ([title, list]) =>
          list.length > 0 && (
            <div key={title}>
              {isMixed && <h3>{title}</h3>}
              <Paged key={`${filter} ${typed}`} items={list} size={50}>
                {(subject) => <RouteRow key={subject.name} subject={subject} summary={summary} />}
              </Paged>
            </div>
          ),
      )}
      {found.length === 0 && (
        <p class="empty" role="status">
          No {nouns.one} matches.
        </p>
      )}
    </Section>
  );
}

function RouteRow({ subject, summary }: SummaryProps & { subject: SubjectResults }): VNode {
  const { name: route, status, results, worst } = subject;
  const jobs = jobsOf(route, summary);
  const flowTitle = results.find(({ title }) => title)?.title;
  const marks = [
    summary.changes.flaky.includes(route) && 'flaky',
    isKnown(subject) && 'known',
    results.some(({ recorded }) => recorded) && 'recorded',
    results.some(({ repaired }) => repaired) && 'repaired',
    results.some(({ findings }) => findings.some(isOpenWarning)) && 'warning',
    results.some(({ note }) => note) && 'note',
    worst?.reason,
  ].filter(Boolean);
  const title = (
    <>
      <Badge tone={TONES[status]}>{status}</Badge>
      <span class="what">
        <code>{route}</code>
        {flowTitle && <span class="flow-title"> {flowTitle}</span>}
        {marks.map((mark) => (
          <>
            {' '}
            <Badge tone={mark === 'warning' ? 'warn' : 'plain'}>{mark}</Badge>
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
      {worst && (
        <span class="muted aside">
          {facts(
            worst.section,
            jobs.length === 1 && targetName(worst),
            worst.steps && plural(worst.steps.length, 'step'),
            checksOf(results),
            duration(Math.max(...results.map(({ durationMs }) => durationMs))),
          )}
        </span>
      )}
    </>
  );
  return (
    <Disclosure name={`route ${route}`} title={title}>
      {() => <RouteDetails route={route} summary={summary} />}
    </Disclosure>
  );
}
