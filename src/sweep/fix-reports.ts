import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { fixMarkdown } from '../report/fix-markdown.ts';
import { fixHtml } from '../report/html.ts';
import type { Fix } from '../results/fix.ts';
import { readArtifact } from '../state/artifacts.ts';
import { fixFolder } from '../state/folder.ts';
import { replaceFile } from '../system/files.ts';

/** Writes `fix.md` and `report.html` into the folder of the fix. */
export async function writeFixReports(stateDir: string, fix: Fix): Promise<void> {
  const folder = fixFolder(stateDir);
  mkdirSync(folder.dir, { recursive: true });
  replaceFile(join(folder.dir, 'fix.md'), fixMarkdown(fix, { diffs: true }));
  replaceFile(folder.report, await fixHtml(fix, (path) => readArtifact(folder, path)));
}
