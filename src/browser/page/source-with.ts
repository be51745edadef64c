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

/** A value as JavaScript source, without backslashes (Claude miscopies them) or backticks (they end code blocks). */
export function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal)}]`;
  if (typeof value === 'object' && value !== null) {
    const fields = Object.entries(value).filter(([, field]) => field !== undefined);
    return `{${fields.map(([name, field]) => `${name}:${literal(field)}`)}}`;
  }
  if (typeof value !== 'string' || !/["\\`]|[^ -~]/.test(value)) return JSON.stringify(value) ?? 'undefined';
  return `decodeURIComponent("${value.toWellFormed().replace(/["\\`%]|[^ -~]/gu, encodeURIComponent)}")`;
}
