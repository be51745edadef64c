import type { Finding } from '../results/summary-types.ts';
import { cut, oneLine, shortList } from '../system/text.ts';
export type Tone = 'bad' | 'warn' | 'good' | 'plain';

/** A text summary of a run, most urgent section first. Terminal output, mail and Markdown are rendered from it. */
export interface Digest {
  headline: string;
  tone: Tone;
  sections: DigestSection[];
}

export interface DigestSection {
  title: string;
  tone: Tone;
  lines: DigestLine[];
}

/** One line of a digest. The line for a finding that can be approved includes its `approve` command. `details` are indented under it. */
export type DigestLine = string | { text: string; approve?: string; details?: string[] };

export const APPROVE_LABEL = 'To approve it:';

const MAX_LINES = 10;

export function section(title: string, tone: Tone, all: DigestLine[], maxLines = MAX_LINES): DigestSection {
  const more = all.length > maxLines ? [`and ${all.length - maxLines} more, in the report`] : [];
  return { title, tone, lines: [...all.slice(0, maxLines).map(shortened), ...more] };
}

function shortened(line: DigestLine): DigestLine {
  const short = (text: string): string => cut(oneLine(text), 600);
  return typeof line === 'string'
    ? short(line)
    : { ...line, text: short(line.text), details: line.details?.map(short) };
}

/** One line for a finding on these routes, or none if there are no routes. */
export function describeFinding(
  finding: Pick<Finding, 'id' | 'message' | 'roles' | 'approve'>,
  routes: string[],
  remark = '',
): DigestLine[] {
  if (routes.length === 0) return [];
  const { id, message, roles, approve } = finding;
  const who = roles ? `, as ${shortList(roles)}` : '';
  const text = `${shortList(routes)}${who} — ${cut(oneLine(message), 240)} [${id}${remark && `, ${remark}`}]`;
  return [approve ? { text, approve } : text];
}
