/**
 * The source of a function that runs inside a page, with each `<holder>.<name>` replaced by its value. A minifier can
 * then drop the branches that those values rule out.
 */
export function sourceWith(
  inPage: (...args: never[]) => unknown,
  holder: string,
  values: Record<string, unknown>,
): string {
  return `${inPage}`.replace(
    new RegExp(`\\b${holder}\\.(\\w+)`, 'g'),
    (_, name: string) => `(${literal(values[name])})`,
  );
}

// A model copies backslashes and backticks badly, and a backtick could close the prompt's code block.
function literal(value: unknown): string {
  const json = JSON.stringify(value) ?? 'undefined';
  return /[\\`]|[^ -~]/.test(json) ? `JSON.parse(decodeURIComponent("${encodeURIComponent(json)}"))` : json;
}
