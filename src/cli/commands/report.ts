import { markdownOf } from '../../report/markdown.ts';
import { digestText } from '../../report/terminal.ts';
import { digestOf } from '../../results/digest.ts';
import { summarize } from '../../results/summary.ts';
import { readBackground } from '../../state/background.ts';
import { asItStands } from '../../state/progress.ts';
import { writeReports } from '../../sweep/conclude.ts';
import { openFile } from '../../system/shell.ts';
import { EXIT } from '../exit.ts';
import { type ConfigFlag, latestSweep, shown, warn, whereabouts } from '../whereabouts.ts';

export async function report(
  flags: ConfigFlag & { open?: boolean; format?: 'html' | 'markdown' | 'json' },
): Promise<number> {
  const { open, format = 'html' } = flags;
  const place = await whereabouts(flags);
  const { state } = place;
  const sweep = asItStands(latestSweep(place), state);
  const summary = summarize(sweep, readBackground(place, warn));

  if (format === 'html' || open) await writeReports(state, sweep, summary);
  if (format === 'html')
    console.log(`${digestText(digestOf(summary), process.stdout)}\n\nReport: ${shown(state.report)}`);
  else process.stdout.write(format === 'json' ? `${JSON.stringify(summary, null, 2)}\n` : markdownOf(summary));
  if (open && !openFile(state.report)) warn(`Nothing here opens files. Open ${state.report} in a browser.`);
  return EXIT.ok;
}
