import { expect, test } from 'bun:test';
import * as fc from 'fast-check';
import { codeBlock, plain } from '../../src/report/markdown-text.ts';
import { oneLine, printable } from '../../src/system/text.ts';
import { forAll } from '../rig/properties.ts';

const PIECES = [
  ...['@', 'me', '@org/team', '#', '12', 'GH-', 'gh-1', 'acme/shop#3', 'Fixes ', 'https://github.com/a/b', '/issues/'],
  ...['/pull/4', 'www.', 'a.com', 'a@b.co', 'mailto:', '<!-- claude-runner review -->', '<img src=x>', '</details>'],
  ...['![a](b)', '[a]: b', '&#64;', '&num;', ':smile:', '```', '~~~', '\n', '\r', '    ', '1. ', '2) ', '- ', '---'],
  ...'\\`*_[]()<>|~&!$+=: \u200b',
];
const untrusted = fc.oneof(
  fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 12 }),
  fc.string({ unit: 'binary' }),
);
const htmlOf = (markdown) => Bun.markdown.html(markdown, { autolinks: true });
const visible = (html) => html.replaceAll('\u200b', '');
const escaped = (text) => Bun.escapeHTML(text).replaceAll('&#x27;', "'");

test('plain text renders as one paragraph that reads the same', () => {
  forAll(untrusted.filter(oneLine), (text) => {
    expect(visible(htmlOf(plain(text)))).toBe(visible(`<p>${escaped(oneLine(text))}</p>\n`));
  });
});

test('once rendered, plain text holds nothing that GitHub takes for a mention or a reference', () => {
  forAll(untrusted, (text) => {
    expect(htmlOf(plain(text))).not.toMatch(/@\w|#\d|GH-\d|\/(issues|pull)\/\d|:smile:/i);
    expect(plain(text)).not.toContain('<!--');
  });
});

test('ordinary text is left as it is', () => {
  const text = '1.5 s on /orders/12 at 10:30:15 (app.js:3:7), as admin';
  expect(plain(text)).toBe(text);
});

test('nothing gets out of a code block', () => {
  // Bun's renderer turns a leading tab into spaces.
  const withoutTabs = untrusted.filter((text) => !text.includes('\t'));
  forAll(withoutTabs, (text) => {
    const code = `<pre><code class="language-text">${escaped(printable(text))}\n</code></pre>\n`;
    expect(visible(htmlOf(`${codeBlock(text)}\n\nAfter`))).toBe(visible(`${code}<p>After</p>\n`));
    expect(codeBlock(text)).not.toContain('<!-- claude-runner');
  });
});

test('a fence stays short, however long a run of backticks is', () => {
  expect(codeBlock('`'.repeat(1000)).indexOf('text')).toBeLessThan(255);
});
