import { exploredDir } from '../../config/flow-files.ts';
import { loadConfig } from '../../config/load.ts';
import type { Config } from '../../config/resolve.ts';
import { type ExploreOptions, runExplore } from '../../explore/explore.ts';
import { markdownOf } from '../../report/markdown.ts';
import { describeForm, describeReach } from '../../report/reach-labels.ts';
import { digestOf } from '../../report/sweep-digest.ts';
import { digestText, terminalReporter } from '../../report/terminal.ts';
import { blockingRoutes } from '../../results/dismissals.ts';
import type { ExploredForm } from '../../results/reach.ts';
import { stateFolder } from '../../state/folder.ts';
import type { SweepResult } from '../../sweep/run-sweep.ts';
import { printable } from '../../system/text.ts';
import { EXIT, interruptCode, interruptSignal } from '../exit.ts';
import { appendJobSummary, exitCodeOf } from '../final-summary.ts';
import { print, say, sayPlain, shown } from '../output.ts';
import type { ConfigFlag } from '../project-paths.ts';

type ExploreFlags = ConfigFlag &
  Pick<ExploreOptions, 'minutes' | 'section' | 'route' | 'fresh'> & { url?: string; headed?: boolean };

const CONTINUE = 'the same command goes on from there';

export async function explore({ config: path, url, headed, ...flags }: ExploreFlags): Promise<number> {
  const signal = interruptSignal();
  const config = await loadConfig(path, { appUrl: url, headed });
  const onForm = (form: ExploredForm): void => print(printable(`${markOf(form)} ${describeForm(form)}`));
  const { reach, end, swept } = await runExplore(config, {
    ...flags,
    signal,
    say: sayPlain,
    listeners: [terminalReporter()],
    onForm,
  });

  const code = swept ? printSwept(swept, describeReach(reach), config) : EXIT.ok;
  if (!swept) print(`\n${describeReach(reach)}`);
  if (reach.pending > 0)
    say(printable(`${end.detail ?? (end.ending === 'finished' ? 'The time is up.' : '')} Next: ${CONTINUE}.`.trim()));
  if (end.ending === 'interrupted') return interruptCode() ?? EXIT.SIGINT;
  return end.ending === 'halted' ? EXIT.halted : code;
}

/** The routes that this sweep of the new flows has left out are of no interest here. Returns the exit code. */
function printSwept({ sweep, summary }: SweepResult, headline: string, config: Config): number {
  const blocking = blockingRoutes(sweep, summary, 'any');
  const { sections } = digestOf({ ...summary, pending: [], partial: undefined, timing: undefined });
  print(`\n${digestText({ headline, tone: blocking.length > 0 ? 'bad' : 'good', sections }, process.stdout)}\n`);
  print(`Report: ${shown(stateFolder(config.stateDir).report)}`);
  print(`Read the flows in ${shown(exploredDir(config.flows.dir))}, and commit them.`);
  appendJobSummary(markdownOf(summary));
  if (sweep.phase !== 'finished')
    say(printable(`The sweep of the new flows has not ended. ${sweep.detail ?? ''} Next: ${CONTINUE}.`));
  return exitCodeOf(sweep, blocking);
}

function markOf({ flows, findings = [] }: ExploredForm): string {
  if (findings.length > 0) return '✗';
  return flows.length > 0 ? '✓' : '-';
}
