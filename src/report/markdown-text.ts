// Puts untrusted text, from a page, a model or a pull request, into Markdown that GitHub shows.

import { oneLine, printable } from '../system/text.ts';

const ZERO_WIDTH_SPACE = '\u200b';
/** The first part of `@user`, `#12`, `GH-12`, the address of an issue or a commit, and `:emoji:`. */
const REFERENCE_START =
  /@(?=\w)|#(?=\d)|GH-(?=\d)|\/(?:issues|pull|discussions)\/(?=\d)|\/commit\/(?=[\da-f]{7})|:(?=[a-z][\w+-]*:)/gi;
const INLINE_SYNTAX = /[\\`*_[\]<>|~&#!$@]|:(?=\/\/)|(?<=www)\./gi;
/** What makes a list, a rule or a heading's underline at the start of a line. */
const BLOCK_SYNTAX = /^[-+=]|(?<=^\d+)[.)](?= |$)/;

/** One line that mentions nobody, refers to no issue, and yields no tag, link, image, table cell or emphasis. */
export function plain(text: string): string {
  return withoutReferences(oneLine(text)).replace(INLINE_SYNTAX, '\\$&').replace(BLOCK_SYNTAX, '\\$&');
}

/**
 * For text that is not Markdown, such as a title. GitHub looks for mentions and references after rendering, when
 * backslash escapes are gone, so they are broken up with an invisible character instead.
 */
export function withoutReferences(text: string): string {
  return text.replace(REFERENCE_START, `$&${ZERO_WIDTH_SPACE}`);
}

/** A fenced block, which shows several lines as they are. Put it at the start of a line, and outside lists, quotes and tables. */
export function codeBlock(text: string, language: 'text' | 'diff' = 'text'): string {
  // A fence has to be longer than any run of backticks in it, and GitHub's parser counts only up to 255.
  const code = printable(text)
    .replace(/`{50}(?=`)/g, `$&${ZERO_WIDTH_SPACE}`)
    .replaceAll('<!-- claude-runner', `<!--${ZERO_WIDTH_SPACE} claude-runner`);
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}
