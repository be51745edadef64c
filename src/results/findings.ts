// Groups the faults of all jobs into findings. The same fault on many jobs is one finding.

import { shellQuote } from '../system/text.ts';
import { isCurrent } from './by-subject.ts';
import { canBeApproved, isError } from './failure.ts';
import { approvalIdOf } from './finding-id.ts';
import { isStepScreenshot, stepsByHand } from './flow-steps.ts';
import type { ComparedJob } from './history-policy.ts';
import { compareCommand, targetName } from './labels.ts';
import type { JobObservation } from './observation.ts';
import { hasSteps } from './subject.ts';
import type { EarlierFinding, Finding, JobFinding, JobSummary, Summary } from './summary-types.ts';

type TestedVersions = Pick<Summary, 'appUrl' | 'base'>;

/** One finding on one job. */
interface Occurrence {
  job: JobSummary;
  finding: JobFinding;
  fault: JobObservation['faults'][number];
}

/** All current findings, sorted: errors before warnings, then new before old, then by route count. Dismissed last. */
export function findingsOf(jobs: ComparedJob[], app: TestedVersions): Finding[] {
  const byId = Map.groupBy(jobs.flatMap(occurrencesOn), ({ finding }) => finding.id);
  const findings = [...byId.values()].map((group) => findingOf(group as [Occurrence, ...Occurrence[]], app));
  const rank = (finding: Finding): number => (finding.known ? 4 : (isError(finding) ? 0 : 2) + Number(!finding.isNew));
  return findings.sort((a, b) => rank(a) - rank(b) || b.routes.length - a.routes.length);
}

/** Earlier findings that are now fixed or were not checked (by `change`), each with the routes where that is so. */
export function earlierFindings(jobs: ComparedJob[], change: 'fixed' | 'not-checked'): EarlierFinding[] {
  const found = new Map<string, EarlierFinding>();
  for (const [route, ownJobs] of Map.groupBy(jobs, ({ name }) => name)) {
    const findings = ownJobs.flatMap((job) => job.findings);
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

function occurrencesOn({ observation, result: job, findings }: ComparedJob): Occurrence[] {
  return (observation?.faults ?? []).flatMap((fault) => {
    const finding = findings.find(({ id }) => id === fault.id);
    return job && finding ? [{ job, finding, fault }] : [];
  });
}

function findingOf(all: [Occurrence, ...Occurrence[]], app: TestedVersions): Finding {
  const routesOf = (some: Occurrence[]): string[] => [...new Set(some.map(({ job }) => job.subject.name))];
  const openRoutes = new Set(routesOf(all.filter(({ finding }) => !finding.known)));
  const dismissed = all.filter(({ job }) => !openRoutes.has(job.subject.name));
  const dismissal = dismissed[0]?.finding.known;
  const isKnown = openRoutes.size === 0;
  const newOnes = all.filter(({ finding }) => finding.change === 'new' && (isKnown || !finding.known));
  // A difference that shows on many pages may have screenshots on only one of them.
  const pictured = all.find((one) => one.fault.difference?.attachments && (isKnown || !one.finding.known));
  const { job, fault } = pictured ?? newOnes[0] ?? all[0];
  const { difference } = fault;
  const targets = [...new Set(all.map(({ job }) => targetName(job)))].filter(Boolean);
  const roles = all.map(({ job }) => job.role ?? '');
  const faults = all.map((occurrence) => occurrence.fault);
  const approvalId = canBeApproved(fault) ? approvalIdOf(fault.id, faults) : undefined;
  return {
    id: fault.id,
    message: fault.message,
    check: fault.check,
    kind: fault.kind,
    severity: faults.some(isError) ? 'error' : 'warning',
    routes: routesOf(all),
    // A difference's message and steps name the role, which need not be the job's own.
    roles: roles.includes('') || difference ? undefined : [...new Set(roles)],
    targets: targets.length > 0 ? targets : undefined,
    isNew: newOnes.length > 0,
    newOn: routesOf(newOnes),
    since: all.flatMap(({ finding }) => finding.since ?? []).sort()[0],
    known: isKnown ? dismissal : undefined,
    knownOn: dismissal && { ...dismissal, routes: routesOf(dismissed) },
    steps: difference?.steps ?? [
      ...(job.role ? [`Sign in as ${job.role}.`] : []),
      ...(hasSteps(job.subject) ? stepsOfFlow(job) : stepsOnRoute(job, fault.check, app.appUrl)),
    ],
    command: rerunCommand(fault, job, app),
    approve: approvalId && `claude-runner approve ${approvalId}`,
    approvalId,
    attachments: job.attachments?.filter((attachment) =>
      difference
        ? Object.values(difference.attachments ?? {}).includes(attachment.name)
        : !isStepScreenshot(attachment),
    ),
    difference,
  };
}

function rerunCommand({ id, difference }: Occurrence['fault'], { subject }: JobSummary, app: TestedVersions): string {
  if (app.base) return `${compareCommand(app.base, app.appUrl)} --finding ${id}`;
  // A review's difference is in no comparison's results, so `--finding` could not select it.
  if (difference) return `claude-runner compare --${hasSteps(subject) ? 'flow' : 'route'} ${shellQuote(subject.name)}`;
  return `claude-runner --finding ${id}`;
}

function stepsOfFlow(job: JobSummary): string[] {
  const target = targetName(job);
  const steps = stepsByHand(job.steps ?? []);
  return [
    ...(target ? [`Use ${target}.`] : []),
    ...(steps.length > 0 ? steps : [`Follow the flow ${job.subject.name}.`]),
  ];
}

function stepsOnRoute(job: JobSummary, check: string, appUrl: string): string[] {
  const target = targetName(job);
  return [
    `Open ${appUrl}${job.subject.name}${target && ` on ${target}`}`,
    check === 'extension'
      ? "Select this page in the audit extension's panel, and press Run."
      : "Look at the page, and at the browser's console and network tabs.",
  ];
}
