// Components that appear only in a review's HTML report.
import type { VNode } from 'preact';
import { bySubject } from '../../results/by-subject.ts';
import { dollars } from '../../results/labels.ts';
import type { Criterion, Opinion, Review } from '../../results/review.ts';
import { duration } from '../../system/text.ts';
import {
  CRITERION_STATUSES,
  describeChange,
  evidenceOf,
  OPINION_TITLE,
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

export function Criteria({ review: { criteria, command }, summary }: ReviewProps & SummaryProps): VNode | null {
  if (criteria.length === 0) return null;
  return (
    <Section title="Criteria" count={criteria.length}>
      <div class="list criteria">
        {criteria.map((criterion) =>
          criterion.route ? (
            <Disclosure
              key={criterion.name}
              name={`criterion ${criterion.name}`}
              title={<Title criterion={criterion} />}
            >
              {() => <Replay route={criterion.route ?? ''} command={command} summary={summary} />}
            </Disclosure>
          ) : (
            <div key={criterion.name} class="row">
              <Title criterion={criterion} />
            </div>
          ),
        )}
      </div>
    </Section>
  );
}

export function ReviewNotes({ review: { sinceLastReview, notes } }: ReviewProps): VNode {
  const changes = [
    ...(sinceLastReview?.stillOpen ?? []).map((text) => ({ tone: 'bad', label: 'still open', text })),
    ...(sinceLastReview?.fixed ?? []).map((text) => ({ tone: 'good', label: 'fixed', text })),
  ];
  return (
    <>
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

function Title({ criterion }: { criterion: Criterion }): VNode {
  return (
    <>
      <Badge tone={CRITERION_STATUSES[criterion.status].tone}>{statusLabel(criterion)}</Badge>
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
