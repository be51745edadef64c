// biome-ignore lint/suspicious/noControlCharactersInRegex: the pattern has to match the escape character
const COLOUR_CODE = /\x1b\[[\d;?]*[A-Za-z]/g;

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
}

export function duration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  const minutes = Math.floor(seconds / 60);
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  if (seconds < 10) return `${(milliseconds / 1000).toFixed(1)} s`;
  if (seconds < 60) return `${seconds} s`;
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`;
  if (minutes < 48 * 60) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return `${Math.round(minutes / (24 * 60))} days`;
}

/** A local time such as `Sat 07:30`. */
export function clockTime(at: number): string {
  return new Date(at).toLocaleString('en-GB', { weekday: 'short', hour: '2-digit', minute: '2-digit' });
}

/** A local date such as `26 Dec`. */
export function day(at: number | string): string {
  return new Date(at).toLocaleString('en-GB', { day: 'numeric', month: 'short' });
}

export function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}

/**
 * Makes untrusted text safe for a terminal or an XML file, by removing colour codes and replacing control characters.
 * Line breaks are kept.
 */
export function printable(text: string): string {
  return text
    .toWellFormed()
    .replace(COLOUR_CODE, '')
    .replace(/\r\n?/g, '\n')
    .replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu, '\ufffd');
}

export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, ' ').trim();
}

/** Replaces each HTML comment. An unclosed comment is left as it is, and the search stays linear in time. */
export function withoutComments(text: string, replace: (comment: string) => string = () => ''): string {
  return text.replace(/<!--.*?(-->|$)/gs, (comment, end) => (end ? replace(comment) : comment));
}

/** Joins the first few items of a list, as in `/a, /b, /c and 4 more`. */
export function shortList(items: string[], most = 3): string {
  const named = items.slice(0, most).map((item) => cut(item, 80));
  return items.length > most ? `${named.join(', ')} and ${items.length - most} more` : named.join(', ');
}

/** Escapes text that GitHub Actions or Azure Pipelines would run as a workflow command if it were printed. */
export function withoutCiCommands(text: string): string {
  return text.replace(/^([^\S\r\n]*):(?=:)/gm, '$1\\:').replace(/##(?=(vso)?\[)/g, '## ');
}

/** Quotes an argument for a POSIX shell. `Bun.$.escape` is not used, since the report's page also runs this code. */
export function shellQuote(word: string): string {
  return /^[\w/.:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
