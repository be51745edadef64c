// This file is bundled into the HTML report, so it must import no library.
import type { Criterion, CriterionStatus, Intent, Review, SeenScreen } from '../results/review.ts';
import { plural } from '../system/text.ts';
import type { Tone } from './digest.ts';

export const CRITERION_STATUSES: Record<CriterionStatus, { label: string; tone: Tone }> = {
  met: { label: 'met', tone: 'good' },
  'not-met': { label: 'not met', tone: 'bad' },
  unchecked: { label: 'unchecked', tone: 'warn' },
};

/** A suspicion's flow expects the right behaviour, so the bug is confirmed if that flow is not met. */
export const SUSPICION_LABELS: Record<CriterionStatus, string> = {
  met: 'not confirmed',
  'not-met': 'confirmed',
  unchecked: 'unchecked',
};

export const SUSPICIONS_TITLE = 'Bugs that claude suspected, as the runner replayed them';
export const INTENDED_TITLE = "Differences that are intended, in claude's opinion";
export const OPINION_TITLE = "claude's opinion, which is not verified and does not affect the verdict";

/** A criterion's status label. If it was not met in the previous review, this is `met now` or `still not met`. */
export function statusLabel({ status, before }: Criterion): string {
  if (before !== 'not-met' || status === 'unchecked') return CRITERION_STATUSES[status].label;
  return status === 'met' ? 'met now' : 'still not met';
}

export function evidenceOf({ question, file, evidence, finding }: Criterion): string {
  if (question) return `Open question: ${question} Answer it in the ticket, or see ${file}.`;
  return finding ? `${evidence} [${finding}]` : evidence;
}

export function describeIntent({ sentence, source }: Intent): string {
  return `The ticket says: “${sentence}” (${source})`;
}

export function describeChange({ change: { name, base, commit, files }, baseline, compared }: Review): string {
  const comparison = baseline ? `The baseline is ${baseline}.` : 'There is no baseline.';
  return `This review covers ${name} at ${commit.slice(0, 7)}, which changes ${plural(files, 'file')} of ${base}. ${comparison}${compared > 0 ? ` The runner compared ${compared} of the routes and flows on both versions.` : ''}`;
}

export function screenLabel({ route, role, device }: SeenScreen): string {
  return [route, role && `as ${role}`, device && `on ${device}`].filter(Boolean).join(' ');
}
