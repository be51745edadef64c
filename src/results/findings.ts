// Groups what the comparison says about each job into one finding for each fault.

import { isCurrent } from './compare.ts';
import type { Failure } from './failure.ts';
import { canBeApproved, isError } from './failure.ts';
import { isStepScreenshot, stepsByHand } from './flow-steps.ts';
import { isFlow, targetName } from './labels.ts';
import type { RouteState } from './route-result.ts';
import type { EarlierFinding, Finding, JobFinding, RunResult } from './summary-types.ts';

interface Occurrence {
  route: string;
  run: RunResult;
  finding: JobFinding;
  failure: Failure;
}

/** Errors before warnings, new ones first, known ones last, and the widespread before the rare. */
export function findingsOf(routes: RouteState[], appUrl: string): Finding[] {
  const byId = Map.groupBy(routes.flatMap(occurrencesOn), ({ finding }) => finding.id);
  const findings = [...byId.values()].map((group) => findingOf(group as [Occurrence, ...Occurrence[]], appUrl));
  const rank = (finding: Finding): number => (finding.known ? 4 : (isError(finding) ? 0 : 2) + Number(!finding.isNew));
  return findings.sort((a, b) => rank(a) - rank(b) || b.routes.length - a.routes.length);
}

/** Findings that were open before and do not show now, with the routes on which no job still shows them. */
export function earlierFindings(routes: RouteState[], change: 'fixed' | 'not-checked'): EarlierFinding[] {
  const found = new Map<string, EarlierFinding>();
  for (const { route, findings } of routes) {
    for (const [id, group] of Map.groupBy(findings, (finding) => finding.id)) {
      const isFixed = group.every((finding) => finding.change === 'fixed');
      const [first] = group;
      if (!first || group.some(isCurrent) || isFixed !== (change === 'fixed')) continue;
      const { message, severity, since } = first;
      found.getOrInsert(id, { id, message, severity, since, routes: [] }).routes.push(route);
    }
  }
  return [...found.values()];
}

function occurrencesOn({ route, runs, results }: RouteState): Occurrence[] {
  return runs.flatMap((run, index) =>
    run.findings.filter(isCurrent).flatMap((finding) => {
      const failure = results[index]?.failures?.find(({ message }) => message === finding.message);
      return failure ? [{ route, run, finding, failure }] : [];
    }),
  );
}

function findingOf(all: [Occurrence, ...Occurrence[]], appUrl: string): Finding {
  const routesOf = (some: Occurrence[]): string[] => [...new Set(some.map(({ route }) => route))];
  const dismissed = all.filter(({ finding }) => finding.known);
  const dismissal = dismissed[0]?.finding.known;
  const isKnown = dismissed.length === all.length;
  const fresh = all.filter(({ finding }) => finding.change === 'new' && (isKnown || !finding.known));
  const { route, run, finding, failure } = fresh[0] ?? all[0];
  const targets = [...new Set(all.map(({ run }) => targetName(run)))].filter(Boolean);
  const roles = all.map(({ run }) => run.role ?? '');
  return {
    id: finding.id,
    message: finding.message,
    check: failure.check,
    kind: failure.kind,
    severity: all.some(({ finding }) => isError(finding)) ? 'error' : 'warning',
    routes: routesOf(all),
    roles: roles.includes('') ? undefined : [...new Set(roles)],
    targets: targets.length > 0 ? targets : undefined,
    isNew: fresh.length > 0,
    newOn: routesOf(fresh),
    since: all.flatMap(({ finding }) => finding.since ?? []).sort()[0],
    known: isKnown ? dismissal : undefined,
    knownOn: dismissal && { ...dismissal, routes: routesOf(dismissed) },
    steps: [
      ...(run.role ? [`Sign in as ${run.role}.`] : []),
      ...(isFlow(route) ? stepsOfFlow(route, run) : stepsOnRoute(appUrl + route, run, failure)),
    ],
    command: `claude-runner --finding ${finding.id}`,
    approve: canBeApproved(failure) ? `claude-runner approve ${finding.id}` : undefined,
    artifacts: run.artifacts,
    attachments: run.attachments?.filter((one) => !isStepScreenshot(one)),
  };
}

function stepsOfFlow(name: string, run: RunResult): string[] {
  const target = targetName(run);
  const steps = stepsByHand(run.steps ?? []);
  return [...(target ? [`Use ${target}.`] : []), ...(steps.length > 0 ? steps : [`Follow the flow ${name}.`])];
}

function stepsOnRoute(url: string, run: RunResult, { check }: Failure): string[] {
  const target = targetName(run);
  return [
    `Open ${url}${target && ` on ${target}`}`,
    check === 'extension'
      ? 'Pick the page in the audit panel, and press Run.'
      : "Look at the page, and at the browser's console and network tabs.",
  ];
}
