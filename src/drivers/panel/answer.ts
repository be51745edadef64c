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
  /** Run was enabled again with no record of this attempt. */
  'unreadable',
  // The checks were cut short: by the deadline, by a new document, or by Abort.
  'timeout',
  'navigated',
  'aborted',
] as const;

const LINE = new RegExp(`AUDIT (\\w+) (${STATES.join('|')}) passed (\\d+) failed (\\d+) http (\\d+)( carried)?`, 'g');

/** What the page script's line says. Nothing else of an answer is evidence. */
export interface Evidence {
  state: (typeof STATES)[number];
  passCount: number;
  failCount: number;
  /** Of the route's own document; 0 if the browser does not say. */
  httpStatus: number;
  /** Run was pressed in an earlier document. */
  carried: boolean;
}

/** The fields beside the line. Claude in Chrome may withhold any of them. */
export const detailsSchema = z.object({
  /** Where the page is, without its query. */
  at: z.string().catch(''),
  errors: z.array(z.string()).catch([]),
  /** The scaffold names the step behind each error, in words that Claude in Chrome does not withhold. */
  failedSteps: z.array(z.string()).optional().catch(undefined),
  options: z.array(z.string()).optional().catch(undefined),
  /** Whether the page has the scaffold's copy of the script, if that was asked. */
  hasScaffold: z.boolean().optional().catch(undefined),
});

const answerSchema = detailsSchema.extend({ line: z.string() });

export type Answer = Evidence & z.infer<typeof detailsSchema>;

/** Reads what the page script returned. */
export function parseAnswer(value: unknown, token: string): Answer | undefined {
  const parsed = answerSchema.safeParse(value);
  const evidence = parsed.success ? findEvidence(parsed.data.line, token) : undefined;
  return parsed.data && evidence && { ...parsed.data, ...evidence };
}

/** The attempt's line in a text. Two that differ prove nothing: one of them is a message that imitates it. */
export function findEvidence(text: string, token: string): Evidence | undefined {
  const [first, ...others] = text.matchAll(LINE).filter(([, named]) => named === token);
  if (!first || others.some(([other]) => other !== first[0])) return undefined;
  const [, , state, passed, failed, http, carried] = first;
  return {
    state: state as Evidence['state'],
    passCount: Number(passed),
    failCount: Number(failed),
    httpStatus: Number(http),
    carried: carried !== undefined,
  };
}
