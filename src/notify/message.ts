import type { Digest, DigestSection } from '../report/digest.ts';
import { digestOf } from '../report/sweep-digest.ts';
import { subjectCounts } from '../results/by-subject.ts';
import { describeBase, describeHead } from '../results/labels.ts';
import type { Review } from '../results/review.ts';
import type { Summary } from '../results/summary-types.ts';
import { clockTime, cut, oneLine, printable } from '../system/text.ts';
import type { MailedCommit } from './mailed-commits.ts';
import { type Milestone, toneOf, URGENCY } from './milestones.ts';

/** The content of one mail or one webhook request. `headline` is the mail's subject. */
export interface Message extends Digest {
  /** Extra fields of the webhook's JSON, for programs. */
  data: object;
  /** The flag with which `claude-runner report` opens the matching report. */
  reportFlag?: '--compare' | '--review' | '--fix';
  /** A fix's commits, with diffs and screenshots. Mail shows them, and the webhook does not. */
  commits?: MailedCommit[];
}

const MAX_EARLIER = 20;

/** Builds the notification for a sweep, a comparison or a review. */
export function compose(milestones: [Milestone, ...Milestone[]], summary: Summary): Message {
  const { sweep, appName, appUrl, state, base, review } = summary;
  const about = base ? `Comparing ${describeHead(summary)} with ${describeBase(base)}` : appUrl;
  const { message, isEnd } = fold(milestones, { appName, about, digest: digestOf(summary) });
  return {
    ...message,
    reportFlag: review ? '--review' : base && '--compare',
    data: {
      ...message.data,
      sweep,
      appName,
      appUrl,
      base,
      state,
      ...subjectCounts(summary),
      review: isEnd && review ? briefOf(review) : undefined,
    },
  };
}

/**
 * Combines milestones into one message: the most urgent first, then the failures, then the other milestones.
 * `about` is the title of the first section.
 */
export function fold(
  milestones: [Milestone, ...Milestone[]],
  { appName, about, digest }: { appName: string; about: string; digest: Digest },
): { message: Message; isEnd: boolean } {
  const main = milestones.reduce((one, later) => (URGENCY[later.kind] >= URGENCY[one.kind] ? later : one));
  const isEnd = URGENCY[main.kind] === URGENCY.finished;
  const lastBeat = milestones.findLast(({ kind }) => kind === 'heartbeat');
  const earlier = milestones.filter((one) => one !== main && (one.kind !== 'heartbeat' || one === lastBeat));

  const title = main.kind === 'finished' || main.kind === 'stopped' ? `${main.title}: ${digest.headline}` : main.title;
  const standing = main.kind === 'finished' ? [] : [`So far: ${digest.headline}`];
  const sections: DigestSection[] = [
    { title: about, tone: 'plain', lines: [...(main.detail ? printable(main.detail).split('\n') : []), ...standing] },
    ...digest.sections.filter(({ tone }) => isEnd || tone === 'bad'),
    { title: 'Earlier', tone: 'plain', lines: earlier.slice(-MAX_EARLIER).map(describe) },
  ];
  const message = {
    headline: cut(oneLine(`${appName}: ${title}`), 160),
    tone: main.kind === 'finished' ? digest.tone : toneOf(main),
    sections: sections.filter(({ lines }, index) => index === 0 || lines.length > 0),
    data: { milestone: main.kind, milestones: [...earlier, main] },
  };
  return { message, isEnd };
}

function briefOf({ verdict, reasons, change, criteria }: Review): object {
  return { verdict, reasons, change, criteria: criteria.map(({ name, status }) => ({ name, status })) };
}

function describe({ at, title, detail }: Milestone): string {
  return cut(oneLine(`${clockTime(at)} ${title}${detail ? `. ${detail}` : ''}`), 600);
}
