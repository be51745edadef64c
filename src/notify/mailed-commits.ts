// Renders a fix's commits for the mail that is sent when the fix ends.

import { type DiffLine, diffLines } from '../report/diff-lines.ts';
import type { Tone } from '../report/digest.ts';
import { FLAG_LABEL } from '../report/fix-labels.ts';
import { plural } from '../system/text.ts';

export interface MailedCommit {
  title: string;
  /** A line that names the item that the commit fixed. */
  about: string;
  flags: string[];
  diff: string;
  linesLeftOut: number;
  images: MailedImage[];
}

export interface MailedImage {
  label: string;
  /** The image data. Undefined if it would exceed the mail's size limits. */
  file?: { cid: string; content: Buffer; contentType: string };
}

/** A mail has no style sheet, so each element carries its own colours. */
export const COLOURS: Record<Tone | 'muted' | 'line', string> = {
  bad: '#b42318',
  warn: '#93580a',
  good: '#12753f',
  plain: '#1d2433',
  muted: '#5b6477',
  line: '#e4e7ee',
};

const LINE_STYLES: Record<DiffLine['kind'], string> = {
  file: 'font-weight:600',
  remark: `color:${COLOURS.muted}`,
  added: `background:#e6f6ec;color:${COLOURS.good}`,
  removed: `background:#fdecea;color:${COLOURS.bad}`,
  context: '',
};

const escaped = Bun.escapeHTML;

export function commitText({ title, about, diff, linesLeftOut }: MailedCommit): string {
  return [title, about, diff, leftOut(linesLeftOut)].filter(Boolean).join('\n');
}

export function commitHtml({ title, about, flags, diff, linesLeftOut, images }: MailedCommit): string {
  const flagStyle = `margin:8px 0;padding:8px 12px;border-left:3px solid ${COLOURS.warn};background:#fdf4e3`;
  return [
    `<h2 style="margin:28px 0 2px;padding-top:16px;border-top:2px solid ${COLOURS.line};font-size:15px">${escaped(title)}</h2>`,
    `<p style="margin:0 0 8px;color:${COLOURS.muted}">${escaped(about)}</p>`,
    ...flags.map((flag) => `<p style="${flagStyle}"><b>${FLAG_LABEL}:</b> ${escaped(flag)}</p>`),
    diff && diffHtml(diff),
    linesLeftOut > 0 && remarkHtml(leftOut(linesLeftOut)),
    images.length > 0 &&
      `<table role="presentation" style="width:100%;table-layout:fixed"><tr>${images.map(imageCell).join('')}</tr></table>`,
  ]
    .filter(Boolean)
    .join('\n');
}

/** The inline images that `commitHtml` refers to, as nodemailer attachments. */
export function inlineImages(commits: MailedCommit[]): (NonNullable<MailedImage['file']> & { filename: string })[] {
  return commits
    .flatMap(({ images }) => images.flatMap(({ file }) => file ?? []))
    .map((file) => ({ ...file, filename: `${file.cid.split('@')[0]}.${file.contentType.split('/')[1]}` }));
}

function diffHtml(diff: string): string {
  const lines = diffLines(diff).map(
    ({ kind, text }) => `<div style="padding:0 10px;${LINE_STYLES[kind]}">${escaped(text) || ' '}</div>`,
  );
  return `<div style="padding:6px 0;background:#f4f5f8;font:12px/1.5 Menlo,Consolas,monospace;white-space:pre-wrap">${lines.join('')}</div>`;
}

function imageCell({ label, file }: MailedImage): string {
  const image = file
    ? `<img src="cid:${file.cid}" alt="${label}" width="300" style="max-width:100%;box-sizing:border-box;border:1px solid ${COLOURS.line}">`
    : 'This picture did not fit into the mail. It is in the report.';
  return `<td style="vertical-align:top">${remarkHtml(label)}${image}</td>`;
}

function remarkHtml(text: string): string {
  return `<p style="margin:8px 0 4px;font-size:12px;color:${COLOURS.muted}">${text}</p>`;
}

function leftOut(lines: number): string {
  return lines > 0 ? `The report has ${plural(lines, 'more line')} of this diff.` : '';
}
