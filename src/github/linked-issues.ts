const CLOSING_KEYWORD = String.raw`\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+`;
/** GitHub links nothing in an HTML comment or in code. Templates often hold an example such as "Fixes #123" there. */
const NOT_PROSE = /<!--[\s\S]*?(?:-->|$)|(```|~~~)[\s\S]*?(?:\1|$)|`[^`\n]*`/g;

/** The numbers of the repository's issues that `text` names, with those that it closes first. */
export function issuesNamedIn(text: string, { name, url }: { name: string; url: string }): number[] {
  const prefixes = ['#', 'GH-', `${name}#`, `${url}/issues/`].map(RegExp.escape).join('|');
  const reference = new RegExp(String.raw`(${CLOSING_KEYWORD})?(?<![\w/&-])(?:${prefixes})([1-9]\d{0,8})\b`, 'gi');
  const found = [...text.replace(NOT_PROSE, ' ').matchAll(reference)];
  const closed = found.filter(([, keyword]) => keyword);
  return [...new Set([...closed, ...found].map(([, , number]) => Number(number)))];
}
