import { loadConfig } from '../../config/load.ts';
import type { Config, Overrides } from '../../config/resolve.ts';
import { routeUrl } from '../../config/routes.ts';
import { createRedactor } from '../../config/secrets.ts';
import { planRun, type RunRequest } from '../../planning/run-plan.ts';
import { terminalReporter } from '../../report/terminal.ts';
import type { FailOn } from '../../results/dismissals.ts';
import { countScope, scopeOf, targetName } from '../../results/labels.ts';
import { hasSteps } from '../../results/subject.ts';
import { stateFolder } from '../../state/folder.ts';
import { readSweep } from '../../state/journal.ts';
import { runSweep, type SweepResult } from '../../sweep/run-sweep.ts';
import { SetupError } from '../../system/errors.ts';
import { oneLine } from '../../system/text.ts';
import { EXIT, interruptSignal } from '../exit.ts';
import { printFinalSummary } from '../final-summary.ts';
import { print, say, sayPlain, shown, warn } from '../output.ts';
import type { ConfigFlag } from '../project-paths.ts';

interface StartFlags extends ConfigFlag, RunRequest, Omit<Overrides, 'appUrl'> {
  url?: string;
  dryRun?: boolean;
  bail?: boolean;
  baseline?: string;
  failOn: FailOn;
  fix?: boolean;
  pr?: boolean;
}

export async function start(flags: StartFlags): Promise<number> {
  const { config: path, url, driver, until, workers, headed, dryRun, failOn, fix, pr, ...request } = flags;
  if (pr && !fix) throw new SetupError('--pr opens a pull request with the fixes, so it needs --fix.');
  const signal = interruptSignal();
  const config = await loadConfig(path, { appUrl: url, driver, until, workers, headed });
  if (request.finding) (await import('../find-finding.ts')).refuseDifference(request.finding, config.stateDir);
  process.stderr.write(heading(config));
  if (dryRun) return listJobs(config, request);

  const sweepRequest = { ...request, signal, say: sayPlain, listeners: [terminalReporter()] };
  const printSweep = ({ sweep, summary }: SweepResult): number =>
    printFinalSummary(sweep, summary, stateFolder(config.stateDir), {
      failOn,
      willFix: fix,
      howToContinue: 'the same command resumes it',
    });
  // Imported lazily, so that a sweep without `--fix` starts sooner.
  if (fix) return (await import('./fix.ts')).startAndFix(config, { ...sweepRequest, pr }, printSweep);
  return printSweep(await runSweep(config, sweepRequest));
}

function heading(config: Config): string {
  const lines = [
    `Config:      ${shown(config.configFile ?? '')}`,
    `State:       ${shown(config.stateDir)}`,
    `Dev command: ${createRedactor(config).redact(config.devServer?.command ?? 'none')}`,
  ];
  return `${lines.join('\n')}\n\n`;
}

async function listJobs(config: Config, request: RunRequest): Promise<number> {
  config.warnings.forEach(warn);
  const { due, continues } = await planRun(config, request, readSweep(stateFolder(config.stateDir).journal, warn));
  for (const job of due) {
    const about = [job.section, job.role, targetName(job)].filter(Boolean).join(', ');
    print(
      `${hasSteps(job.subject) ? `${job.subject.kind} ${job.subject.name}` : routeUrl(config.appUrl, job.subject.name)}  (${oneLine(about)})`,
    );
  }
  const what = continues ? 'go on with the current sweep' : 'start a new sweep';
  say(`\nIt would ${what}: ${countScope(scopeOf(due))}, with the ${config.driver} driver.`);
  return EXIT.ok;
}
