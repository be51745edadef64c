import { createHash } from 'node:crypto';
import { lastVerdict, type Past } from './changes.ts';
import { classifyFailure } from './classify.ts';
import { placeName } from './statistics.ts';
import type { Dismissal, Finding, RunResult } from './summary-types.ts';

/** What differs between two sightings of one fault. A status code is no such thing: 404 and 500 are two faults. */
const INCIDENTAL: [RegExp, string][] = [
  [/https?:\/\/[^/\s"')]+/g, ''],
  [/\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b/gi, '#'],
  [/\b\d{4}-\d\d-\d\d([T ][\d:.]+Z?)?|\b\d\d?:\d\d(:\d\d)?( ?[ap]m)?/gi, '#'],
  [/\?[\w%-]+=[^\s"')]*/g, ''],
  [/\b\d+(\.\d+)? ?(ms|s)\b/g, '#'],
  [/[-.](?=[\w-]{0,7}[A-Z\d])[\w-]{8}(?=\.(m?js|css)\b)/g, '#'],
  [/(?<![a-z\d])(?=[a-z]*\d[a-z]*\d)[a-z\d]{6,}(?![a-z\d])/gi, '#'],
  [/(?<!\b(?:HTTP|answered|status(?: of| code)?:?|error) #?)(?<![a-z\d])\d+(\.\d+)*/gi, '#'],
  [/\s+/g, ' '],
];

/** Stable from sweep to sweep and from machine to machine: teams commit these ids. */
export function findingId(message: string): string {
  const essence = INCIDENTAL.reduce((text, [pattern, mask]) => text.replace(pattern, mask), message);
  return createHash('sha256').update(essence.trim()).digest('hex').slice(0, 8);
}

/** By the finding's id. One with no `routes` holds everywhere. */
export type Known = Map<string, Dismissal & { routes?: string[] }>;

/** A known `HTTP 500` on one route must not excuse the day that the whole app answers so. */
export function dismissalOf(id: string, route: string, known: Known): Dismissal | undefined {
  const entry = known.get(id);
  return entry && (entry.routes?.includes(route) ?? true) ? { reason: entry.reason, until: entry.until } : undefined;
}

interface Surroundings {
  appUrl: string;
  pastOf: Past;
  known: Known;
}

/** Groups failures by fault: new ones first, known ones last, and the widespread before the rare. */
export function findingsOf(runs: Map<string, RunResult[]>, { appUrl, pastOf, known }: Surroundings): Finding[] {
  const findings = new Map<string, Finding>();
  for (const [route, results] of runs) {
    const failures = results.filter(({ status }) => status === 'failed');
    const before = failures.length > 0 ? lastVerdict(pastOf(route)) : undefined;
    const idsBefore = before?.errors?.map(findingId);

    for (const run of failures) {
      for (const message of run.errors) {
        const id = findingId(message);
        const finding = findings.getOrInsertComputed(id, () => ({
          ...{
            id,
            message,
            routes: [],
            roles: [],
            kind: classifyFailure(message),
            isNew: true,
            known: dismissalOf(id, route, known),
          },
          steps: stepsTo(appUrl + route, run),
          command: `claude-runner --finding ${id}`,
          artifacts: run.artifacts,
        }));
        if (!dismissalOf(id, route, known)) finding.known = undefined;
        if (finding.routes.at(-1) !== route) finding.routes.push(route);
        if (!run.role) finding.roles = undefined;
        else if (!finding.roles?.includes(run.role)) finding.roles?.push(run.role);
        if (before?.status === 'failed' && (idsBefore?.includes(id) ?? true)) finding.isNew = false;
      }
    }
  }
  const rank = ({ known, isNew }: Finding): number => (known ? 2 : Number(!isNew));
  return [...findings.values()].sort((a, b) => rank(a) - rank(b) || b.routes.length - a.routes.length);
}

function stepsTo(url: string, run: RunResult): string[] {
  const place = placeName(run);
  const isPageCheck = /^(HTTP \d|Uncaught|Console error|Request failed|Blank page|Accessibility|Build error)/;
  return [
    ...(run.role ? [`Sign in as ${run.role}.`] : []),
    `Open ${url}${place && ` on ${place}`}`,
    run.errors.every((message) => isPageCheck.test(message))
      ? "Look at the page, and at the browser's console and network tabs."
      : 'Pick the page in the audit panel, and press Run.',
  ];
}
