// Formats a finding as the title and Markdown body of a GitHub issue.

import type { PageChecks } from '../config/schema.ts';
import type { Failure } from '../results/failure.ts';
import { describeBase, kindsOfNames, nounsFor } from '../results/labels.ts';
import type { Finding, Summary } from '../results/summary-types.ts';
import { cut, oneLine, shortList } from '../system/text.ts';
import { describeChange } from './compare-digest.ts';
import { codeBlock, plain, withoutReferences } from './markdown-text.ts';

const MAX_ROUTES = 30;
const MAX_EVIDENCE = 10_000;

/** The issue's "Expected" text for each check. The type check fails if a page check has no entry here. */
const EXPECTED: Record<string, string> = {
  status: 'The page answers with the HTTP status that the route expects.',
  uncaughtErrors: 'The page runs with no uncaught error.',
  consoleErrors: 'The page logs no error to the console.',
  failedRequests: "Each of the page's requests succeeds.",
  blankPage: 'The page shows its content.',
  looksBroken: 'The page finishes loading, and shows no error and no broken value.',
  outline: 'The page still has all the headings, forms, buttons, columns and other parts that it had before.',
  controls: 'Each button, tab and menu can be pressed without breaking the page.',
  visual: 'The page looks like its approved screenshot.',
  accessibility: 'The page meets WCAG 2.1 A and AA.',
  expectText: 'The page shows the text that the route expects.',
  rejectText: 'The page shows none of the text that the route rejects.',
  extension: "The audit extension's tests pass.",
  flow: 'Each step of the flow works.',
  repair: 'The flow passes as it was recorded, with no repair.',
  compare: 'The page behaves as it did before the change.',
  proof: "Each expectation in the flow's recording is shown to be able to fail.",
} satisfies Record<Exclude<keyof PageChecks, 'ignore'>, string> & Record<string, string>;

export function issueTextOf(
  finding: Finding,
  failure: Failure,
  summary: Summary,
): { title: string; body: string; places: string[] } {
  const changes = finding.difference?.changes ?? [];
  const blocks = [
    '### Steps to reproduce',
    finding.steps.map((step, index) => `${index + 1}. ${plain(step)}`).join('\n'),
    '### Expected',
    expected(failure),
    '### Seen',
    plain(finding.message),
    ...(changes.length > 0 ? [changes.map((change) => `- ${plain(describeChange(change))}`).join('\n')] : []),
    ...(failure.evidence ? [codeBlock(cut(failure.evidence, MAX_EVIDENCE))] : []),
    '### Where',
    factsOf(finding, summary).join('\n'),
    'To check it again:',
    codeBlock(finding.command),
  ];
  return { title: titleOf(finding, summary), body: `${blocks.join('\n\n')}\n`, places: finding.routes.map(plain) };
}

/** The issue's title. GitHub allows 256 characters, but its issue list shows far fewer, so keep it short. */
function titleOf({ id, message, routes, difference }: Finding, { review }: Summary): string {
  const criterion = review?.criteria.find(({ finding }) => finding === id);
  // A difference's message names its page already.
  const where = difference ? '' : ` (${oneLine(shortList(routes, 1))})`;
  const title = criterion ? `Not met: ${oneLine(criterion.title)}` : `${cut(oneLine(message), 120)}${where}`;
  return cut(withoutReferences(title), 256);
}

function expected({ check, step }: Failure): string {
  if (check === 'flow' && step) return `This part of the flow works: ${plain(step.replace(/^\d+\. (Expect: )?/, ''))}`;
  const sentence = EXPECTED[check] ?? `The check ${plain(check)} finds nothing.`;
  return step ? `${sentence} The step: ${plain(step)}` : sentence;
}

function factsOf({ routes, roles, targets, severity, check }: Finding, summary: Summary): string[] {
  const { commit, appUrl, base, review } = summary;
  const facts = {
    [nounsFor(kindsOfNames(routes, summary)).title]: shortList(routes, MAX_ROUTES),
    Roles: roles?.join(', '),
    Targets: targets?.join('; '),
    App: appUrl,
    Commit: commit,
    'Compared with': base && describeBase(base),
    'Found by a review of': review?.change.name,
    Check: `${check} (${severity})`,
  };
  return Object.entries(facts).flatMap(([name, value]) => (value ? `- ${name}: ${plain(value)}` : []));
}
