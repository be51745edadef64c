import { APPROVE_LABEL, type DigestLine } from '../report/digest.ts';
import { COLOURS, commitHtml } from './mailed-commits.ts';
import type { Message } from './message.ts';

export function htmlOf({ headline, tone, sections, reportFlag, commits = [] }: Message): string {
  const escaped = Bun.escapeHTML;
  const blocks = sections.map(
    ({ title, tone, lines }) =>
      `<h2 style="margin:22px 0 6px;font-size:14px;color:${COLOURS[tone]}">${escaped(title)}</h2>` +
      lines
        .map((line) => `<p style="margin:0;padding:6px 0;border-top:1px solid ${COLOURS.line}">${lineHtml(line)}</p>`)
        .join(''),
  );
  return `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><body style="margin:0;background:#fff">
<div style="max-width:640px;margin:0 auto;padding:20px;font:14px/1.5 system-ui,sans-serif;color:${COLOURS.plain};overflow-wrap:anywhere">
<h1 style="margin:0;padding:2px 0 2px 12px;border-left:4px solid ${COLOURS[tone]};font-size:19px">${escaped(headline)}</h1>
${[...blocks, ...commits.map(commitHtml)].join('\n')}
<p style="margin-top:26px;font-size:12px;color:${COLOURS.muted}">For the full report, run: claude-runner report --open${reportFlag ? ` ${reportFlag}` : ''}</p>
</div></body></html>`;
}

function lineHtml(line: DigestLine): string {
  if (typeof line === 'string') return Bun.escapeHTML(line);
  const { text, details = [], approve } = line;
  const approval = approve ? [`${APPROVE_LABEL} <code>${Bun.escapeHTML(approve)}</code>`] : [];
  return [...[text, ...details].map((part) => Bun.escapeHTML(part)), ...approval].join('<br>');
}
