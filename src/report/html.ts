import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { traitsOf } from '../config/driver-traits.ts';
import type { RouteResult, RunResult, Summary } from '../results/summary-types.ts';
import { oneLine, printable } from '../system/text.ts';
import { digestOf, headlineOf } from './digest.ts';
import type { ReportInput } from './report-files.ts';
import { digestText } from './terminal.ts';
import type { View } from './view.ts';

/** How many bytes of images and of text a report takes in. The rest is linked, and opens from the state folder. */
const BUDGETS = { image: 4_000_000, text: 4_500_000 };

export function reportHtml({ summary, readAttachment }: ReportInput): Promise<string> {
  return pageHtml({ sweep: sweepView(summary), files: embedded(summary, readAttachment) });
}

export function sweepView(summary: Summary): View['sweep'] {
  return { summary, ...headlineOf(summary), takesGuidance: traitsOf(summary).usesModel };
}

/** With no character left that could reorder or hide the text around it. */
export function viewJson(view: View): string {
  return JSON.stringify(view, (_, value) => (typeof value === 'string' ? printable(value) : value));
}

/** One file that loads nothing. Its script puts every text into the page as text, and no other script may run. */
export async function pageHtml(view: View): Promise<string> {
  const { script, style } = await bundle();
  const hash = createHash('sha256').update(script).digest('base64');
  const policy = `default-src 'none'; script-src 'sha256-${hash}'; style-src 'unsafe-inline'; img-src data: 'self' file:; connect-src 'self'; base-uri 'none'; form-action 'none'`;
  const { summary, headline } = view.sweep ?? {};
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="icon" href="data:,">
<title>${Bun.escapeHTML(summary ? oneLine(`${summary.appName}: ${headline}`) : 'claude-runner')}</title>
<style>${style}</style>
</head>
<body>
<noscript><pre>${summary ? Bun.escapeHTML(digestText(digestOf(summary))) : ''}</pre></noscript>
<script type="application/json" id="view">${viewJson(view).replaceAll('<', '\\u003c')}</script>
<script type="module">${script}</script>
</body>
</html>
`;
}

async function bundle(): Promise<{ script: string; style: string }> {
  const entrypoints = ['main.tsx', 'page.css'].map((file) => join(import.meta.dir, 'page', file));
  const { outputs } = await Bun.build({
    entrypoints,
    minify: true,
    jsx: { runtime: 'automatic', importSource: 'preact', development: false },
  });
  const text = (extension: string): Promise<string> | string =>
    outputs.find(({ path }) => path.endsWith(extension))?.text() ?? '';
  return { script: await text('.js'), style: await text('.css') };
}

/** What a person opens first comes first: each finding's evidence, then the jobs that did not pass. */
function embedded({ findings, results }: Summary, read: ReportInput['readAttachment']): View['files'] {
  const runs = Object.values(results).flatMap((result): (RouteResult | RunResult)[] => result.runs ?? [result]);
  const { failed = [], skipped = [], passed = [] } = Object.groupBy(runs, ({ status }) => status);
  const attachments = [...findings, ...failed, ...skipped, ...passed].flatMap((owner) => owner.attachments ?? []);
  const left = { ...BUDGETS };
  const files: View['files'] = {};
  for (const { path, contentType } of attachments) {
    const budget = contentType.startsWith('image/') ? 'image' : 'text';
    const bytes = path in files || left[budget] <= 0 ? undefined : read(path);
    if (!bytes) continue;
    left[budget] -= bytes.length;
    files[path] = budget === 'image' ? `data:${contentType};base64,${bytes.toString('base64')}` : bytes.toString();
  }
  return files;
}
