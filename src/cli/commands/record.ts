import { flowNameOf } from '../../config/flow-files.ts';
import { loadConfig } from '../../config/load.ts';
import type { Config } from '../../config/resolve.ts';
import type { Flow } from '../../flows/files/flow.ts';
import { loadFlows } from '../../flows/files/load.ts';
import { teamPolicy, whyNoClaude } from '../../flows/policy.ts';
import { terminalReporter } from '../../report/terminal.ts';
import type { JobResult } from '../../results/job.ts';
import { stateFolder } from '../../state/folder.ts';
import { runSweep } from '../../sweep/run-sweep.ts';
import { SetupError } from '../../system/errors.ts';
import { printable } from '../../system/text.ts';
import { EXIT, interruptSignal } from '../exit.ts';
import { printFinalSummary } from '../final-summary.ts';
import { print, sayPlain, shown } from '../output.ts';
import type { ConfigFlag } from '../project-paths.ts';

interface RecordFlags extends ConfigFlag {
  check?: boolean;
  url?: string;
  headed?: boolean;
  fresh?: boolean;
}

/** The `record` command. It is a sweep of only the chosen flows, so a sweep's limits, recovery and report apply. */
export async function record(
  typed: string[],
  { config: path, check, url, headed, fresh }: RecordFlags,
): Promise<number> {
  const signal = interruptSignal();
  const config = await loadConfig(path, { appUrl: url, headed, mayLackRoutes: true });
  // Running `record` is an explicit request to use claude, so the `flows.useClaude` setting is ignored.
  const policy = teamPolicy(config, { mode: check ? 'check' : 'record', useClaude: true });
  const flows = loadFlows(config);
  if (flows.length === 0)
    throw new SetupError(
      `There is no flow in ${shown(config.flows.dir)}. Write one, such as ${shown(config.flows.dir)}/create-order.flow.md.`,
    );

  const due = flows.filter(({ draft, recording }) => !draft && (check || !recording)).map(({ name }) => name);
  const names = typed.length > 0 ? typed.map(flowNameOf) : due;
  if (names.length === 0) {
    print(
      `There is nothing to ${check ? 'check' : 'record'}. To include a draft, or a flow that already has a recording, give its name.`,
    );
    return EXIT.ok;
  }
  const chosen = flows.filter(({ name }) => names.includes(name));
  if (!check) checkCanRecord(chosen, config);

  const { sweep, summary } = await runSweep(
    config,
    {
      signal,
      say: sayPlain,
      flow: names,
      fresh,
      listeners: [terminalReporter()],
      policies: { flows: policy },
    },
    'record',
  );
  const state = stateFolder(config.stateDir);
  if (sweep.phase !== 'finished')
    return printFinalSummary(sweep, summary, state, { failOn: 'any', howToContinue: 'the same command resumes it' });

  const verdicts = chosen.map((flow) => {
    const jobs = [...sweep.jobs.values()].filter(({ subject }) => subject.name === flow.name);
    return verdictOf(
      flow,
      jobs.flatMap(({ id }) => sweep.results.get(id) ?? []),
      check,
    );
  });
  print(printable(`\n${verdicts.map(({ line }) => line).join('\n')}\n\nReport: ${shown(state.report)}`));
  return verdicts.every(({ isGood }) => isGood) ? EXIT.ok : EXIT.failed;
}

function checkCanRecord(flows: Flow[], config: Config): void {
  const byHand = flows.find(({ text, recording }) => !text || (recording && !recording.source));
  if (byHand) {
    const remedy = byHand.text
      ? 'Delete that file to have claude record the .flow.md.'
      : `To prove it, run: claude-runner record --check ${byHand.name}`;
    throw new SetupError(
      `${shown(byHand.recordingFile)} is not a recording of a .flow.md, and was left alone. ${remedy}`,
    );
  }
  const obstacle = whyNoClaude(config, { useClaude: true });
  if (obstacle)
    throw new SetupError(`Nothing can be recorded: ${obstacle}. Install Claude Code, or set claude.command.`);
}

function verdictOf(
  { name, recordingFile }: Flow,
  results: JobResult[],
  check?: boolean,
): { line: string; isGood: boolean } {
  const problem = results.find(({ status }) => status !== 'passed');
  const doubts = results.flatMap(({ failures = [] }) => failures.filter((failure) => failure.check === 'proof'));
  const isWritten = results.some(({ recorded }) => recorded);
  const written = isWritten ? `recorded and proved. Commit ${shown(recordingFile)}.` : '';
  if (problem) {
    const isOfPage = problem.failures?.every((failure) => failure.check !== 'flow');
    const hint = isOfPage ? "\n  If that is harmless, list it under ignore in the flow's front matter." : '';
    const line = `${name}: ${written ? `${written} Its replay ` : ''}${problem.status}. ${problem.errors[0]}${hint}`;
    return { line, isGood: false };
  }
  if (doubts.length > 0)
    return { line: [...new Set(doubts.map(({ message }) => `${name}: ${message}`))].join('\n'), isGood: false };
  return { line: `${name}: ${check ? 'proved.' : written || 'passed.'}`, isGood: true };
}
