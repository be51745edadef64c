// Writes values as TypeScript. Text from users and pages reaches the generated code only through this file.

/** A piece of a string: text, or the code of an expression. */
export type Part = string | { code: string };

/** Characters that would end a line, or that a reader of the code could not see. */
const UNREADABLE = /(?! )[\p{Cc}\p{Cf}\p{Cs}\p{Z}]/gu;
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** A string literal, or a template literal if there are expressions among the parts. */
export function stringOf(...given: Part[]): string {
  const parts = joined(given);
  const [first = ''] = parts;
  if (parts.length <= 1) return typeof first === 'string' ? `'${escaped(first, /[\\']/g)}'` : first.code;
  const pieces = parts.map((part) =>
    typeof part === 'string' ? escaped(part, /[\\`]|\$(?=\{)/g) : `\${${part.code}}`,
  );
  return `\`${pieces.join('')}\``;
}

/** An object literal of the fields that have code. Undefined if none has. */
export function objectOf(fields: Record<string, string | number | boolean | undefined>): string | undefined {
  const entries = Object.entries(fields).flatMap(([key, code]) => {
    if (code === undefined) return [];
    if (key === '__proto__') return `[${stringOf(key)}]: ${code}`;
    if (!/^[a-z_]\w*$/i.test(key)) return `${stringOf(key)}: ${code}`;
    return key === code ? key : `${key}: ${typeof code === 'number' ? numberOf(code) : code}`;
  });
  return entries.length > 0 ? `{ ${entries.join(', ')} }` : undefined;
}

/** An array literal. Undefined if it would be empty. */
export function arrayOf(items: readonly string[]): string | undefined {
  return items.length > 0 ? `[${items.join(', ')}]` : undefined;
}

/** A call, without the arguments that are undefined. */
export function callOf(callee: string, ...args: (string | undefined)[]): string {
  return `${callee}(${args.filter((arg) => arg !== undefined).join(', ')})`;
}

function numberOf(number: number): string {
  return Number.isInteger(number) && number >= 10_000 ? `${number}`.replace(/\B(?=(\d{3})+$)/g, '_') : `${number}`;
}

// Texts are joined before they are escaped, since "$" and "{" are only harmless apart.
function joined(parts: Part[]): Part[] {
  const all: Part[] = [];
  for (const part of parts.filter((one) => one !== '')) {
    const last = all.at(-1);
    if (typeof part === 'string' && typeof last === 'string') all[all.length - 1] = last + part;
    else all.push(part);
  }
  return all;
}

function escaped(text: string, special: RegExp): string {
  return text
    .replace(special, '\\$&')
    .replace(UNREADABLE, (sign) => SHORT_ESCAPES[sign] ?? `\\u{${sign.codePointAt(0)?.toString(16)}}`);
}
