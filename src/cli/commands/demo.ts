import { resolve } from 'node:path';
import { PLANTED_BUGS } from '../../demo/app.ts';
import { runDemo, surprisesIn } from '../../demo/run-demo.ts';
import { digestText, terminalReporter } from '../../report/terminal.ts';
import { digestOf } from '../../results/digest.ts';
import { stateFolder } from '../../state/folder.ts';
import { EXIT } from '../exit.ts';
import { interruptCode, interruptSignal } from '../interrupt.ts';
import { shown } from '../whereabouts.ts';

export async function demo({ headed }: { headed?: boolean }): Promise<number> {
  const state = stateFolder(resolve('claude-runner-demo'));
  const planted = Object.entries(PLANTED_BUGS);
  process.stderr.write(`This is a small shop's back office with ${planted.length} planted bugs, in a real Chrome.\n\n`);
  const summary = await runDemo(state, { headed, signal: interruptSignal(), listeners: [terminalReporter()] });
  console.log(`\n${digestText(digestOf(summary), process.stdout)}\n`);
  if (summary.state !== 'finished') {
    process.stderr.write(`The demo did not finish. ${summary.detail ?? ''}\n`);
    return interruptCode() ?? EXIT.halted;
  }

  const surprises = surprisesIn(summary);
  const bugs = planted.map(([route, bug]) => `  ${route}: ${bug}`).join('\n');
  if (surprises.length > 0) console.log(`These routes did not end as they should: ${surprises.join(', ')}`);
  else console.log(`It found the planted bugs, and nothing else:\n${bugs}`);
  console.log(`\nReport: ${shown(state.report)}\nNext: claude-runner init, in your own app's folder`);
  return surprises.length > 0 ? EXIT.failed : EXIT.ok;
}
