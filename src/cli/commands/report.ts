import { digestOf } from '../../report/digest.ts';
import { markdownOf } from '../../report/markdown.ts';
import { digestText } from '../../report/terminal.ts';
import { summarize } from '../../results/summary.ts';
import { readComparisonData } from '../../state/comparison-data.ts';
import { withActualState } from '../../state/progress.ts';
import { writeReports } from '../../sweep/finish.ts';
import { openFile } from '../../system/shell.ts';
import { EXIT } from '../exit.ts';
import { print, printJson, shown, warn } from '../output.ts';
import { latestSweep, projectPaths, type ResultsFlags } from '../project-paths.ts';

export async function report(
  flags: ResultsFlags & { open?: boolean; format?: 'html' | 'markdown' | 'json' },
): Promise<number> {
  const { open, format = 'html' } = flags;
  const paths = await projectPaths(flags);
  const { state } = paths;
  const sweep = withActualState(latestSweep(paths), state);
  const summary = summarize(sweep, readComparisonData(paths, warn));

  if (format === 'html' || open) await writeReports(state, sweep, summary);
  if (format === 'html') print(`${digestText(digestOf(summary), process.stdout)}\n\nReport: ${shown(state.report)}`);
  else if (format === 'json') printJson(summary);
  else print(markdownOf(summary).trimEnd());
  if (open && !openFile(state.report)) warn(`Nothing here opens files. Open ${state.report} in a browser.`);
  return EXIT.ok;
}
