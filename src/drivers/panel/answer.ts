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
  /** The panel enabled Run again, but stored no record of this attempt. */
  'unreadable',
  // The checks were cut short: by the deadline, by a new document, or by Abort.
  'timeout',
  'navigated',
  'aborted',
] as const;

const LINE = new RegExp(`AUDIT (\\w+) (${STATES.join('|')}) passed (\\d+) failed (\\d+) http (\\d+)( carried)?`, 'g');

/** The line `AUDIT <token> <state> passed N failed N http N`. Only this part of an answer decides the verdict. */
export interface AnswerLine {
  state: (typeof STATES)[number];
  passCount: number;
  failCount: number;
  /** Of the route's own document; 0 if the browser does not say. */
  httpStatus: number;
  /** Run was pressed in an earlier document, and the checks went on in this one. */
  carried: boolean;
}

/** The answer's other fields. Claude in Chrome may withhold any of them. */
export const detailsSchema = z.object({
  /** Where the page is, without its query. */
  at: z.string().catch(''),
  errors: z.array(z.string()).catch([]),
  /** The step that caused each error. These names quote nothing of the page, so Claude in Chrome does not withhold them. */
  failedSteps: z.array(z.string()).optional().catch(undefined),
  options: z.array(z.string()).optional().catch(undefined),
  /** Whether the page has the scaffold's copy of the page script. Set only if the runner asked. */
  hasScaffold: z.boolean().optional().catch(undefined),
});

const answerSchema = detailsSchema.extend({ line: z.string() });

export type PanelAnswer = AnswerLine & z.infer<typeof detailsSchema>;

/** Reads what the page script returned. */
export function parseAnswer(value: unknown, token: string): PanelAnswer | undefined {
  const parsed = answerSchema.safeParse(value);
  const evidence = parsed.success ? findAnswerLine(parsed.data.line, token) : undefined;
  return parsed.data && evidence && { ...parsed.data, ...evidence };
}

/** Finds the attempt's line in a text. If two such lines differ, one is an imitation, and neither is trusted. */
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
