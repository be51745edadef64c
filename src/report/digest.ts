export type Tone = 'bad' | 'warn' | 'good' | 'plain';

/** The text of a report, most urgent first. The terminal, the mail and the Markdown all show this. */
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

/** A finding that can be approved comes with the command for that. */
export type DigestLine = string | { text: string; approve: string };

export const APPROVE_LABEL = 'To approve it:';
