import {
  APPROVE_LABEL,
  type Digest,
  type DigestLine,
  type DigestSection,
  digestOf,
  type Tone,
} from '../report/digest.ts';
import type { Review } from '../results/review-types.ts';
import type { Summary } from '../results/summary-types.ts';
import { clockTime, cut, oneLine, printable } from '../system/text.ts';
import { type Milestone, toneOf, URGENCY } from './milestones.ts';

/** One mail, or one call of the webhook. Its headline is the subject. */
export interface Message extends Digest {
  /** What a program wants to know of it. */
  data: object;
  isOfReview?: boolean;
}

/** A way to reach the user. `send` rejects if nothing was delivered, and gives a warning if only some of it was. */
export interface Channel {
  name: string;
  send(message: Message, signal: AbortSignal): Promise<string | undefined>;
}

export class DeliveryError extends Error {
  constructor(
    message: string,
    /** Another try would end the same way. */
    readonly isPermanent: boolean,
  ) {
    super(message);
  }
}

const MAX_EARLIER = 20;
const COLOURS: Record<Tone, string> = { bad: '#b42318', warn: '#93580a', good: '#12753f', plain: '#1d2433' };

/** Folds milestones into one message: the most urgent on top, then failures, then what else has happened. */
export function compose(milestones: [Milestone, ...Milestone[]], summary: Summary): Message {
  const main = milestones.reduce((one, later) => (URGENCY[later.kind] >= URGENCY[one.kind] ? later : one));
  const { review } = summary;
  const digest = digestOf(summary);
  const isEnd = URGENCY[main.kind] === URGENCY.finished;
  const lastBeat = milestones.findLast(({ kind }) => kind === 'heartbeat');
  const earlier = milestones.filter((one) => one !== main && (one.kind !== 'heartbeat' || one === lastBeat));

  const title = main.kind === 'finished' || main.kind === 'stopped' ? `${main.title}: ${digest.headline}` : main.title;
  const standing = main.kind === 'finished' ? [] : [`So far: ${digest.headline}`];
  const sections: DigestSection[] = [
    {
      title: summary.appUrl,
      tone: 'plain',
      lines: [...(main.detail ? printable(main.detail).split('\n') : []), ...standing],
    },
    ...digest.sections.filter(({ tone }) => isEnd || tone === 'bad'),
    { title: 'Earlier', tone: 'plain', lines: earlier.slice(-MAX_EARLIER).map(describe) },
  ];
  const { sweep, appName, appUrl, state, totalRoutes, routesPassed, routesFailed, routesSkipped, routesPending } =
    summary;
  const counts = { totalRoutes, routesPassed, routesFailed, routesSkipped, routesPending };
  const { totalFlows, flowsPassed, flowsFailed, flowsSkipped, flowsPending } = summary;
  const flowCounts = { totalFlows, flowsPassed, flowsFailed, flowsSkipped, flowsPending };
  return {
    headline: cut(oneLine(`${appName}: ${title}`), 160),
    tone: main.kind === 'finished' ? digest.tone : toneOf(main),
    sections: sections.filter(({ lines }, index) => index === 0 || lines.length > 0),
    isOfReview: review !== undefined,
    data: {
      milestone: main.kind,
      milestones: [...earlier, main],
      sweep,
      appName,
      appUrl,
      state,
      ...counts,
      ...flowCounts,
      review: isEnd && review ? briefOf(review) : undefined,
    },
  };
}

export function htmlOf({ headline, tone, sections, isOfReview }: Message): string {
  const text = Bun.escapeHTML;
  const blocks = sections.map(
    ({ title, tone, lines }) =>
      `<h2 style="margin:22px 0 6px;font-size:14px;color:${COLOURS[tone]}">${text(title)}</h2>` +
      lines
        .map((line) => `<p style="margin:0;padding:6px 0;border-top:1px solid #e4e7ee">${lineHtml(line)}</p>`)
        .join(''),
  );
  return `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><body style="margin:0;background:#fff">
<div style="max-width:640px;margin:0 auto;padding:20px;font:14px/1.5 system-ui,sans-serif;color:${COLOURS.plain};overflow-wrap:anywhere">
<h1 style="margin:0;padding:2px 0 2px 12px;border-left:4px solid ${COLOURS[tone]};font-size:19px">${text(headline)}</h1>
${blocks.join('\n')}
<p style="margin-top:26px;font-size:12px;color:#5b6477">For the full report, run: claude-runner report --open${isOfReview ? ' --review' : ''}</p>
</div></body></html>`;
}

function briefOf({ verdict, reasons, change, criteria }: Review): object {
  return { verdict, reasons, change, criteria: criteria.map(({ name, status }) => ({ name, status })) };
}

function lineHtml(line: DigestLine): string {
  if (typeof line === 'string') return Bun.escapeHTML(line);
  return `${Bun.escapeHTML(line.text)}<br>${APPROVE_LABEL} <code>${Bun.escapeHTML(line.approve)}</code>`;
}

function describe({ at, title, detail }: Milestone): string {
  return cut(oneLine(`${clockTime(at)} ${title}${detail ? `. ${detail}` : ''}`), 600);
}
