import type { VNode } from 'preact';
import { allSubjects, subjectsNamed } from '../../results/by-subject.ts';
import { kindsOfNames, nounsFor } from '../../results/labels.ts';
import type { Finding, Summary } from '../../results/summary-types.ts';
import { day, shortList } from '../../system/text.ts';
import { Approval } from './approval.tsx';
import { Attachments, Comparison } from './attachments.tsx';
import { Difference } from './difference.tsx';
import { Repair } from './flow-files.tsx';
import { flowsWithSteps, StepsOfFinding } from './flow-finding.tsx';
import { failedStepOf } from './flow-steps.tsx';
import { useStableOrder } from './live.ts';
import type { SummaryProps } from './parts.tsx';
import { Badge, CopyableCommand, Disclosure, Paged, RouteChips, routesLabel, Section } from './parts.tsx';

export function Findings({ summary }: SummaryProps): VNode | null {
  // Omit findings that occur only in review criteria, since the Criteria section shows those.
  const own = summary.findings.filter(({ routes }) =>
    subjectsNamed(routes, summary).some(({ kind }) => kind !== 'criterion'),
  );
  const findings = useStableOrder(own, ({ id }) => id);
  if (!summary.base) return <FindingList title="Findings" findings={findings} summary={summary} opensFirst />;
  const [errors, warnings] = ['error', 'warning'].map((wanted) =>
    findings.filter(({ severity }) => severity === wanted),
  );
  return (
    <>
      <FindingList title="Differences in behaviour" findings={errors} summary={summary} opensFirst />
      <FindingList title="Warnings: wording, layout and additions" findings={warnings} summary={summary} />
    </>
  );
}

interface FindingListProps extends SummaryProps {
  title: string;
  findings?: Finding[];
  opensFirst?: boolean;
}

function FindingList({ title, findings = [], summary, opensFirst }: FindingListProps): VNode | null {
  if (findings.length === 0) return null;
  return (
    <Section title={title} count={findings.length}>
      <Paged items={findings} size={opensFirst ? 20 : 10}>
        {(finding) => (
          <Disclosure
            key={finding.id}
            name={`finding ${finding.id}`}
            startsOpen={opensFirst && finding === findings[0] && !finding.known && (finding.isNew || !summary.review)}
            title={<Title summary={summary} finding={finding} badge={badgeOf(finding, summary)} />}
          >
            {() => <Details finding={finding} summary={summary} />}
          </Disclosure>
        )}
      </Paged>
    </Section>
  );
}

export function Fixed({ summary }: SummaryProps): VNode | null {
  const { fixedFindings } = summary;
  if (fixedFindings.length === 0) return null;
  return (
    <Section title="Fixed" count={fixedFindings.length}>
      <Paged items={fixedFindings} size={10}>
        {(finding) => (
          <Disclosure
            key={finding.id}
            name={`fixed ${finding.id}`}
            title={<Title summary={summary} finding={finding} badge={['good', 'fixed']} />}
          >
            {() => <RouteChips routes={finding.routes} />}
          </Disclosure>
        )}
      </Paged>
    </Section>
  );
}

/** The report section that lists the routes and flows that were not tested, and why. */
export function NotChecked({ summary }: SummaryProps): VNode | null {
  const gaps = new Map<string, { badge: [string, string]; message: string; routes: string[] }>();
  const add = (tone: string, label: string, message: string, routes: string[]): void => {
    const key = `${label} ${message}`;
    if (!gaps.has(key)) gaps.set(key, { badge: [tone, label], message, routes: [] });
    for (const route of routes) gaps.get(key)?.routes.push(route);
  };
  for (const { name, worst } of allSubjects(summary)) {
    if (worst?.status === 'skipped') add('warn', worst.reason ?? 'skipped', worst.errors[0] ?? '', [name]);
  }
  for (const { why, routes } of summary.pending) add('plain', 'pending', why, routes);
  for (const { message, routes } of summary.uncheckedFindings) add('warn', 'still open', message, routes);

  const entries = useStableOrder([...gaps], ([key]) => key);
  if (entries.length === 0) return null;
  return (
    <Section title="Not checked" count={new Set(entries.flatMap(([, { routes }]) => routes)).size}>
      <Paged items={entries} size={10}>
        {([key, gap]) => (
          <Disclosure key={key} name={`gap ${key}`} title={<Title summary={summary} finding={gap} badge={gap.badge} />}>
            {() => <RouteChips routes={gap.routes} />}
          </Disclosure>
        )}
      </Paged>
    </Section>
  );
}

function Title({
  finding,
  badge: [tone, label],
  summary,
}: SummaryProps & {
  finding: Pick<Finding, 'message' | 'routes'>;
  badge: [string, string];
}): VNode {
  return (
    <>
      <Badge tone={tone}>{label}</Badge>
      <span class="what">{finding.message}</span>
      <span class="muted aside">{routesLabel(finding.routes, summary)}</span>
    </>
  );
}

function badgeOf(
  { id, known, isNew, since, severity }: Finding,
  { comparedWith, base, review }: Summary,
): [string, string] {
  if (known) return ['plain', 'known'];
  if (review?.intendedDifferences.some((one) => one.id === id)) return ['plain', 'intended'];
  if (severity === 'warning') return ['warn', 'warning'];
  if (review?.differences.some((one) => one.id === id)) return ['bad', 'differs'];
  if (base) return ['bad', 'differs'];
  if (review?.newErrors.some((error) => error.id === id)) return ['bad', 'new'];
  if (review?.unattributedErrors.some((error) => error.id === id)) return ['warn', 'no baseline'];
  if (review) return ['plain', 'in the baseline'];
  if (isNew) return ['bad', comparedWith === 'nothing' ? 'failing' : 'new'];
  return ['warn', since ? `since ${day(since)}` : 'still failing'];
}

function Details({ finding, summary }: SummaryProps & { finding: Finding }): VNode {
  const { id, kind, routes, newOn, known, knownOn, severity, steps, command, targets, difference } = finding;
  const route = newOn[0] ?? routes[0] ?? '';
  const scope = kindsOfNames(routes, summary);
  const nouns = nounsFor(scope);
  const isOneFlow = routes.length === 1 && scope.flows === 1;
  const [openFlow] = isOneFlow ? flowsWithSteps(finding, summary) : [];
  return (
    <>
      <Difference finding={finding} summary={summary} />
      <Comparison owner={finding} route={route} />
      <Repair owner={finding} />
      <Approval finding={finding} />
      <StepsOfFinding finding={finding} summary={summary} />
      <div class="columns">
        <div>
          {knownOn && (
            <p class="notice plain">
              Known{!known && ` on ${shortList(knownOn.routes)}`}
              {knownOn.until && ` until ${knownOn.until}`}: {knownOn.reason}
            </p>
          )}
          {newOn.length > 0 && newOn.length < routes.length && <p class="notice bad">New on {shortList(newOn)}</p>}
          <h3>
            {isOneFlow ? 'Flow' : nouns.title}
            {severity === 'error' && !difference && ` (${kind} failure)`}
          </h3>
          <RouteChips routes={routes} />
          {targets && <p class="muted">Seen on: {targets.join(' · ')}</p>}
          {(difference || !openFlow) && (
            <>
              <h3>To reproduce</h3>
              <ol>
                {steps.map((step) => (
                  <li>{step}</li>
                ))}
              </ol>
            </>
          )}
          <h3>
            {difference ? 'Compare' : 'Sweep'} just {isOneFlow ? 'this flow' : `these ${nouns.all}`}
          </h3>
          <CopyableCommand command={command} />
          {!known && <h3>{difference ? 'If it is intended, mark it as known' : 'Mark it as known'}</h3>}
          {!known && <CopyableCommand command={`claude-runner dismiss ${id} --reason "…"`} />}
        </div>
        <div>
          <Attachments
            owner={finding}
            route={route}
            omitsScreenshot={openFlow && failedStepOf(openFlow) !== undefined}
          />
        </div>
      </div>
    </>
  );
}
