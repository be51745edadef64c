import { z } from 'zod';

const STATES = [
  'running',
  'done',
  'signed-out',
  'elsewhere',
  'no-panel',
  'no-checks',
  /** A dev server's build-error overlay covers the page. */
  'broken',
  /** The audit panel finished (its Run button is enabled again), but stored no results for this attempt. */
  'unreadable',
  // The checks stopped early: the deadline passed, the page navigated, or the panel's Abort button was pressed.
  'timeout',
  'navigated',
  'aborted',
] as const;

const LINE = new RegExp(`AUDIT (\\w+) (${STATES.join('|')}) passed (\\d+) failed (\\d+) http (\\d+)( carried)?`, 'g');

/** The page script's parsed line `AUDIT <token> <state> passed N failed N http N`, which decides pass or fail. */
export interface AnswerLine {
  state: (typeof STATES)[number];
  passCount: number;
  failCount: number;
  /** The HTTP status of the page's HTML document; 0 if the browser does not report it. */
  httpStatus: number;
  /** True if the audit panel's checks began before a reload or navigation, and continued after it. */
  carried: boolean;
}

/** The fields that the page script returns besides its AUDIT line. Claude in Chrome may censor any of them. */
export const detailsSchema = z.object({
  /** The page's URL, without its query string. */
  at: z.string().catch(''),
  errors: z.array(z.string()).catch([]),
  /** The name of the step behind each error. The names hold no page text, so Claude in Chrome does not censor them. */
  failedSteps: z.array(z.string()).optional().catch(undefined),
  options: z.array(z.string()).optional().catch(undefined),
  /** Whether the audit extension has the page script built in (see extension-scaffold/). Set only on request. */
  hasScaffold: z.boolean().optional().catch(undefined),
});

const answerSchema = detailsSchema.extend({ line: z.string() });

export type PanelAnswer = AnswerLine & z.infer<typeof detailsSchema>;

/** Parses the page script's return value. Undefined if it has no valid AUDIT line with this attempt's token. */
export function parseAnswer(value: unknown, token: string): PanelAnswer | undefined {
  const parsed = answerSchema.safeParse(value);
  const evidence = parsed.success ? findAnswerLine(parsed.data.line, token) : undefined;
  return parsed.data && evidence && { ...parsed.data, ...evidence };
}

/** Finds this attempt's AUDIT line in a text. If two such lines differ, one is forged, so neither is returned. */
export function findAnswerLine(text: string, token: string): AnswerLine | undefined {
  const [first, ...others] = text.matchAll(LINE).filter(([, named]) => named === token);
  if (!first || others.some(([other]) => other !== first[0])) return undefined;
  const [, , state, passed, failed, http, carried] = first;
  return {
    state: state as AnswerLine['state'],
    passCount: Number(passed),
    failCount: Number(failed),
    httpStatus: Number(http),
    carried: carried !== undefined,
  };
}
