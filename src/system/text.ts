// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it is after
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

/** Text from a page or a model with nothing left in it that a terminal or an XML parser would act on. Lines stay. */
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

/** Replaces each HTML comment. One that is never closed stays, and is searched only once. */
export function withoutComments(text: string, replace: (comment: string) => string = () => ''): string {
  return text.replace(/<!--.*?(-->|$)/gs, (comment, end) => (end ? replace(comment) : comment));
}

/** The first few of a list, and how many more there are. */
export function some(routes: string[], most = 3): string {
  const named = routes.slice(0, most).map((route) => cut(route, 80));
  return routes.length > most ? `${named.join(', ')} and ${routes.length - most} more` : named.join(', ');
}

/** Breaks up what GitHub Actions and Azure Pipelines would take for a command if it were printed. */
export function withoutCiCommands(text: string): string {
  return text.replace(/^([^\S\r\n]*):(?=:)/gm, '$1\\:').replace(/##(?=(vso)?\[)/g, '## ');
}

/** A word as a POSIX shell needs it, for a command that a person will copy. */
export function shellQuote(word: string): string {
  return /^[\w/.:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
