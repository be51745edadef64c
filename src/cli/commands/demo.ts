import { resolve } from 'node:path';
import { DEMO_FLOWS_DIR, PLANTED_BUGS, PLANTED_FLOW_BUGS } from '../../demo/app.ts';
import { runDemo, surprisesIn } from '../../demo/run-demo.ts';
import { digestOf } from '../../report/sweep-digest.ts';
import { digestText, terminalReporter } from '../../report/terminal.ts';
import { stateFolder } from '../../state/folder.ts';
import { EXIT, interruptCode, interruptSignal } from '../exit.ts';
import { print, say, shown } from '../output.ts';

export async function demo({ headed, browser }: { headed?: boolean; browser?: string[] }): Promise<number> {
  const state = stateFolder(resolve('claude-runner-demo'));
  const planted = Object.entries({ ...PLANTED_BUGS, ...PLANTED_FLOW_BUGS });
  say(
    `This is a small shop's back office with ${planted.length} planted bugs, in a real ${browser ? 'browser' : 'Chrome'}.\n`,
  );
  const summary = await runDemo(state, {
    headed,
    browsers: browser,
    signal: interruptSignal(),
    listeners: [terminalReporter()],
  });
  print(`\n${digestText(digestOf(summary), process.stdout)}\n`);
  if (summary.state !== 'finished') {
    say(`The demo did not finish. ${summary.detail ?? ''}`);
    return interruptCode() ?? EXIT.halted;
  }

  const surprises = surprisesIn(summary);
  const bugs = planted.map(([name, bug]) => `  ${name}: ${bug}`).join('\n');
  if (surprises.length > 0)
    print(`These routes or flows did not give the demo's expected result: ${surprises.join(', ')}`);
  else print(`It found the planted bugs, and nothing else:\n${bugs}`);
  print(`\nReport: ${shown(state.report)}\nThe demo's flows, in plain words and as recorded: ${shown(DEMO_FLOWS_DIR)}`);
  print("Next: claude-runner init, in your own app's folder");
  return surprises.length > 0 ? EXIT.failed : EXIT.ok;
}
