import type { Digest } from '../../report/digest.ts';
import { digestOfFix } from '../../report/fix-digest.ts';
import { fixMarkdown } from '../../report/fix-markdown.ts';
import { markdownOf } from '../../report/markdown.ts';
import { digestOf } from '../../report/sweep-digest.ts';
import { digestText } from '../../report/terminal.ts';
import { summarize } from '../../results/summary.ts';
import { toSummaryJson } from '../../results/summary-json.ts';
import { withReview } from '../../review/verdict/verdict.ts';
import { readFix } from '../../state/fix-file.ts';
import { fixFolder } from '../../state/folder.ts';
import { readComparisonData } from '../../state/history.ts';
import { withActualState } from '../../state/journal.ts';
import { writeFixReports, writeReports } from '../../sweep/finish.ts';
import { SetupError } from '../../system/errors.ts';
import { openFile } from '../../system/run-program.ts';
import { EXIT } from '../exit.ts';
import { print, printJson, shown, warn } from '../output.ts';
import { latestSweep, type ProjectPaths, projectPaths, type ResultsFlags, shownPaths } from '../project-paths.ts';

interface ReportFlags extends ResultsFlags {
  /** Report on the latest fix instead of the latest sweep. */
  fix?: boolean;
  open?: boolean;
  format?: 'html' | 'markdown' | 'json';
}

/** A sweep's or a fix's report, in each output format. */
interface Report {
  /** The path of the HTML file that `write` creates. */
  page: string;
  write(): Promise<void>;
  digest(): Digest;
  markdown(): string;
  json: unknown;
}

export async function report(flags: ReportFlags): Promise<number> {
  const { open, format = 'html' } = flags;
  if (flags.fix && flags.review)
    throw new SetupError('--fix and --review select different reports. Give only one of them.');
  const paths = await (flags.fix ? projectPaths : shownPaths)(flags);
  const { page, write, digest, markdown, json } = flags.fix ? reportOfFix(paths) : reportOfSweep(paths);

  if (format === 'html' || open) await write();
  if (format === 'html') print(`${digestText(digest(), process.stdout)}\n\nReport: ${shown(page)}`);
  else if (format === 'json') printJson(json);
  else print(markdown().trimEnd());
  if (open && !openFile(page)) warn(`No program to open files was found. Open ${page} in a browser.`);
  return EXIT.ok;
}

function reportOfSweep(paths: ProjectPaths): Report {
  const { state } = paths;
  const sweep = withActualState(latestSweep(paths), state);
  const summary = withReview(summarize(sweep, readComparisonData(paths, warn)), sweep);
  return {
    page: state.report,
    write: () => writeReports(state, sweep, summary),
    digest: () => digestOf(summary),
    markdown: () => markdownOf(summary),
    json: toSummaryJson(summary),
  };
}

function reportOfFix({ stateDir }: ProjectPaths): Report {
  const fix = readFix(stateDir, warn);
  if (!fix) throw new SetupError('There is no fix yet. Start one with: claude-runner fix');
  return {
    page: fixFolder(stateDir).report,
    write: () => writeFixReports(stateDir, fix),
    digest: () => digestOfFix(fix),
    markdown: () => fixMarkdown(fix, { diffs: true }),
    json: fix,
  };
}
