import { loadConfig } from '../../config/load.ts';
import type { Config, Overrides } from '../../config/resolve.ts';
import { routeUrl } from '../../config/routes.ts';
import { redactorFor } from '../../config/secrets.ts';
import { terminalReporter } from '../../report/terminal.ts';
import { placeName } from '../../results/statistics.ts';
import type { FailOn } from '../../results/verdict.ts';
import { oneLine, plural } from '../../results/wording.ts';
import { stateFolder } from '../../state/folder.ts';
import { readSweep } from '../../state/journal.ts';
import { intentOf, type Wishes } from '../../sweep/intent.ts';
import { runConfig } from '../../sweep/run-sweep.ts';
import { close } from '../closing.ts';
import { EXIT } from '../exit.ts';
import { interruptSignal } from '../interrupt.ts';
import { type ConfigFlag, shown, warn } from '../whereabouts.ts';

interface StartFlags extends ConfigFlag, Wishes, Omit<Overrides, 'appUrl'> {
  url?: string;
  dryRun?: boolean;
  bail?: boolean;
  baseline?: string;
  failOn: FailOn;
}

export async function start(flags: StartFlags): Promise<number> {
  const { config: path, url, driver, until, workers, headed, dryRun, failOn, ...wishes } = flags;
  const signal = interruptSignal();
  const config = await loadConfig(path, { appUrl: url, driver, until, workers, headed });
  process.stderr.write(heading(config));
  if (dryRun) return listJobs(config, wishes);

  const { sweep, summary } = await runConfig(config, { ...wishes, signal, listeners: [terminalReporter()] });
  return close(sweep, summary, stateFolder(config.stateDir), { failOn, toGoOn: 'the same command resumes it' });
}

function heading(config: Config): string {
  const lines = [
    `Config:      ${shown(config.configFile ?? '')}`,
    `State:       ${shown(config.stateDir)}`,
    `Dev command: ${redactorFor(config)(config.devServer?.command ?? 'none')}`,
  ];
  return `${lines.join('\n')}\n\n`;
}

function listJobs(config: Config, wishes: Wishes): number {
  config.warnings.forEach(warn);
  const { due, continues } = intentOf(config, wishes, readSweep(stateFolder(config.stateDir).journal, warn));
  for (const job of due) {
    const about = [job.section, job.role, placeName(job)].filter(Boolean).join(', ');
    console.log(`${routeUrl(config.appUrl, job.route)}  (${oneLine(about)})`);
  }
  const what = continues ? 'go on with the current sweep' : 'start a new sweep';
  process.stderr.write(`\nIt would ${what}: ${plural(due.length, 'route')}, with the ${config.driver} driver.\n`);
  return EXIT.ok;
}
