// Components that appear only in a review's HTML report.
import type { VNode } from 'preact';
import { bySubject } from '../../results/by-subject.ts';
import { dollars } from '../../results/labels.ts';
import type { Criterion, Opinion, Review } from '../../results/review.ts';
import { duration } from '../../system/text.ts';
import {
  CRITERION_STATUSES,
  describeChange,
  describeIntent,
  evidenceOf,
  INTENDED_TITLE,
  OPINION_TITLE,
  SUSPICION_LABELS,
  SUSPICIONS_TITLE,
  screenLabel,
  statusLabel,
} from '../review-labels.ts';
import type { SweepView } from '../view.ts';
import { Attachments, Picture } from './attachments.tsx';
import { FlowSteps, failedStepOf } from './flow-steps.tsx';
import type { SummaryProps } from './parts.tsx';
import { Badge, CopyableCommand, Disclosure, facts, moment, OutsideLink, Section } from './parts.tsx';

interface ReviewProps {
  review: Review;
}

export function ReviewVerdict({ review, sweep }: ReviewProps & { sweep: SweepView }): VNode {
  const { summary, headline, tone } = sweep;
  const { appName, state, detail, startedAt, durationMs, usage } = summary;
  const { title, url } = review.change;
  return (
    <>
      <p class="app">
        <b>{appName}</b>
        <OutsideLink url={url}>{title}</OutsideLink>
        {state !== 'finished' && <Badge tone="warn">{state}</Badge>}
      </p>
      <h1 class={tone}>{headline}</h1>
      <p class="muted">
        {describeChange(review)}
        <br />
        {facts(moment(startedAt), duration(durationMs), usage.turns > 0 && dollars(usage.costUsd))}
      </p>
      {detail && <p class="notice bad">{detail}</p>}
    </>
  );
}

export function Criteria({ review, summary }: ReviewProps & SummaryProps): VNode {
  const shared = { command: review.command, summary };
  return (
    <>
      <CriteriaList title="Criteria" criteria={review.criteria} labelOf={statusLabel} {...shared} />
      <CriteriaList
        title={SUSPICIONS_TITLE}
        criteria={review.suspicions}
        labelOf={({ status }) => SUSPICION_LABELS[status]}
        {...shared}
      />
    </>
  );
}

interface CriteriaListProps extends SummaryProps {
  title: string;
  criteria: Criterion[];
  labelOf(criterion: Criterion): string;
  command: string;
}

function CriteriaList({ title, criteria, labelOf, command, summary }: CriteriaListProps): VNode | null {
  if (criteria.length === 0) return null;
  return (
    <Section title={title} count={criteria.length}>
      <div class="list criteria">
        {criteria.map((criterion) => {
          const { name, route } = criterion;
          const heading = <Title criterion={criterion} label={labelOf(criterion)} />;
          return route ? (
            <Disclosure key={name} name={`criterion ${name}`} title={heading}>
              {() => <Replay route={route} command={command} summary={summary} />}
            </Disclosure>
          ) : (
            <div key={name} class="row">
              {heading}
            </div>
          );
        })}
      </div>
    </Section>
  );
}

export function ReviewNotes({ review: { intendedDifferences, sinceLastReview, notes } }: ReviewProps): VNode {
  const changes = [
    ...(sinceLastReview?.stillOpen ?? []).map((text) => ({ tone: 'bad', label: 'still open', text })),
    ...(sinceLastReview?.fixed ?? []).map((text) => ({ tone: 'good', label: 'fixed', text })),
  ];
  return (
    <>
      {intendedDifferences.length > 0 && (
        <Section title={INTENDED_TITLE} count={intendedDifferences.length}>
          <div class="list criteria">
            {intendedDifferences.map((difference) => (
              <div key={difference.id} class="row">
                <Badge tone="plain">intended</Badge>
                <span class="criterion">
                  <b>{difference.message}</b>
                  <span class="muted">{describeIntent(difference)}</span>
                </span>
              </div>
            ))}
          </div>
        </Section>
      )}
      {changes.length > 0 && (
        <Section title="Since the last review">
          <div class="list">
            {changes.map(({ tone, label, text }) => (
              <div class="row">
                <Badge tone={tone}>{label}</Badge>
                <span class="what">{text}</span>
              </div>
            ))}
          </div>
        </Section>
      )}
      {notes.length > 0 && (
        <Section title="Notes">
          {notes.map((note) => (
            <p class="notice warn">{note}</p>
          ))}
        </Section>
      )}
    </>
  );
}

export function ClaudesOpinion({ opinion: { screens, note } }: { opinion: Opinion }): VNode {
  return (
    <Section title={OPINION_TITLE}>
      <div class="opinions">
        {screens.map((screen) => (
          <div class="card">
            <b>{screenLabel(screen)}</b>
            {screen.remarks.length === 0 && <p class="muted">No remarks.</p>}
            {screen.remarks.map((remark) => (
              <p class="notice plain">{remark}</p>
            ))}
            {screen.screenshot && <Picture path={screen.screenshot.path} label={screenLabel(screen)} />}
          </div>
        ))}
      </div>
      {note && <p class="muted">{note}</p>}
    </Section>
  );
}

function Title({ criterion, label }: { criterion: Criterion; label: string }): VNode {
  return (
    <>
      <Badge tone={CRITERION_STATUSES[criterion.status].tone}>{label}</Badge>
      <span class="criterion">
        <b>{criterion.title}</b>
        {[evidenceOf(criterion), ...criterion.remarks].map((text) => (
          <span class="muted">{text}</span>
        ))}
      </span>
    </>
  );
}

/** Shows the steps and attachments of a criterion's worst job, and the command that replays the criteria. */
function Replay({ route, command, summary }: SummaryProps & { route: string; command: string }): VNode {
  const flow = bySubject(summary).get(route)?.worst;
  return (
    <>
      {flow && <FlowSteps job={flow} />}
      {flow?.note && <p class="notice plain">{flow.note}</p>}
      <h3>Replay the criteria</h3>
      <CopyableCommand command={command} />
      {flow && <Attachments owner={flow} route={route} omitsScreenshot={failedStepOf(flow) !== undefined} />}
    </>
  );
}
