import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { digestOf, headlineOf } from '../results/digest.ts';
import type { Artifacts } from '../results/events.ts';
import type { Summary } from '../results/summary-types.ts';
import { oneLine } from '../results/wording.ts';
import { digestText } from './terminal.ts';
import type { View } from './view.ts';

type ReadArtifact = (path: string) => Buffer | undefined;

/** The bytes of each kind that a report takes in. The rest is linked, and opens from the state folder. */
const BUDGETS: Record<keyof Artifacts, number> = { screenshot: 4_000_000, transcript: 3_000_000, evidence: 1_500_000 };

export function reportHtml(summary: Summary, read: ReadArtifact): Promise<string> {
  return pageHtml({ sweep: { summary, ...headlineOf(summary) }, files: embedded(summary, read) });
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
<script type="application/json" id="view">${JSON.stringify(view).replaceAll('<', '\\u003c')}</script>
<script type="module">${script}</script>
</body>
</html>
`;
}

async function bundle(): Promise<{ script: string; style: string }> {
  const entrypoints = ['main.ts', 'page.css'].map((file) => join(import.meta.dir, 'page', file));
  const { outputs } = await Bun.build({ entrypoints, minify: true });
  const text = (extension: string): Promise<string> | string =>
    outputs.find(({ path }) => path.endsWith(extension))?.text() ?? '';
  return { script: await text('.js'), style: await text('.css') };
}

/** What a person opens first comes first: each finding's evidence, then the routes that did not pass. */
function embedded({ findings, results }: Summary, read: ReadArtifact): View['files'] {
  const runs = Object.values(results).flatMap((result) => result.runs ?? [result]);
  const byStatus = Object.groupBy(runs, ({ status }) => status);
  const owners = [findings, byStatus.failed, byStatus.skipped, byStatus.passed].flatMap(
    (some) => some?.map(({ artifacts }) => artifacts) ?? [],
  );
  const files: View['files'] = {};
  for (const [kind, budget] of Object.entries(BUDGETS) as [keyof Artifacts, number][]) {
    let spent = 0;
    for (const path of new Set(owners.flatMap((artifacts) => artifacts?.[kind] ?? []))) {
      const bytes = read(path);
      spent += bytes?.length ?? 0;
      if (spent > budget) break;
      if (bytes)
        files[path] = kind === 'screenshot' ? `data:image/jpeg;base64,${bytes.toString('base64')}` : bytes.toString();
    }
  }
  return files;
}
