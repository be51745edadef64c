// Escapes untrusted text, from a page, a model or a pull request, for use in Markdown on GitHub.

import { oneLine, printable } from '../system/text.ts';

const ZERO_WIDTH_SPACE = '\u200b';
/** Matches the start of what GitHub links or replaces: `@user`, `#12`, `GH-12`, issue or commit URLs, `:emoji:`. */
const REFERENCE_START =
  /@(?=\w)|#(?=\d)|GH-(?=\d)|\/(?:issues|pull|discussions)\/(?=\d)|\/commit\/(?=[\da-f]{7})|:(?=[a-z][\w+-]*:)/gi;
const INLINE_SYNTAX = /[\\`*_[\]<>|~&#!$@]|:(?=\/\/)|(?<=www)\./gi;
/** Matches Markdown at the start of a line that would begin a list, a horizontal rule or a heading's underline. */
const BLOCK_SYNTAX = /^[-+=]|(?<=^\d+)[.)](?= |$)/;

/** Escapes text as one line of Markdown with no mention, issue reference, tag, link, image, table cell or emphasis. */
export function plain(text: string): string {
  return withoutReferences(oneLine(text)).replace(INLINE_SYNTAX, '\\$&').replace(BLOCK_SYNTAX, '\\$&');
}

/**
 * Disables mentions and issue references by inserting an invisible character. Backslash escapes would not work, since
 * GitHub looks for references after rendering. Also works for text that is not Markdown, such as a title.
 */
export function withoutReferences(text: string): string {
  return text.replace(REFERENCE_START, `$&${ZERO_WIDTH_SPACE}`);
}

/** Wraps text in a fenced code block. Put the block at the start of a line, outside lists, quotes and tables. */
export function codeBlock(text: string, language: 'text' | 'diff' = 'text'): string {
  // A fence has to be longer than any run of backticks in it, and GitHub's parser counts only up to 255.
  const code = printable(text)
    .replace(/`{50}(?=`)/g, `$&${ZERO_WIDTH_SPACE}`)
    .replaceAll('<!-- claude-runner', `<!--${ZERO_WIDTH_SPACE} claude-runner`);
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}
