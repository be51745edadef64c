import type { BaseChoice } from '../../compare/compared-code.ts';
import { runCompare } from '../../compare/run-compare.ts';
import { loadConfig } from '../../config/load.ts';
import type { Overrides } from '../../config/resolve.ts';
import type { RunRequest } from '../../planning/run-plan.ts';
import { terminalReporter } from '../../report/terminal.ts';
import { compareFolder } from '../../state/folder.ts';
import { SetupError } from '../../system/errors.ts';
import { interruptSignal } from '../exit.ts';
import { printFinalSummary } from '../final-summary.ts';
import { sayPlain } from '../output.ts';
import type { ConfigFlag } from '../project-paths.ts';

interface CompareFlags
  extends ConfigFlag,
    BaseChoice,
    Omit<RunRequest, 'base'>,
    Pick<Overrides, 'until' | 'workers' | 'headed'> {
  url?: string;
  bail?: boolean;
}

export async function compare(flags: CompareFlags): Promise<number> {
  const { config: path, url, until, workers, headed, ...request } = flags;
  if (url !== undefined && request.baseUrl === undefined)
    throw new SetupError('--url names a running app, so the base has to be running too. Add --base-url.');
  const signal = interruptSignal();
  const config = await loadConfig(path, { appUrl: url, driver: 'direct', until, workers, headed });
  const options = { ...request, signal, say: sayPlain, listeners: [terminalReporter()] };
  const { sweep, summary } = await runCompare(config, options);
  return printFinalSummary(sweep, summary, compareFolder(config.stateDir), {
    failOn: 'any',
    howToContinue: 'the same command resumes it',
  });
}
