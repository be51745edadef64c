import type { Endpoint, ParsedConfig } from './schema.ts';

/** The browser name that all remote endpoints share. They count as one browser, and jobs are spread across them. */
export const ENDPOINT = 'endpoint';

/** The distinct browser names. `program` resolves a name that is a path. */
export function browserNames(browsers: ParsedConfig['browsers'], program: (name: string) => string): string[] {
  return [...new Set(browsers.map((browser) => (typeof browser === 'string' ? program(browser) : ENDPOINT)))];
}

export function endpointsIn(browsers: ParsedConfig['browsers']): Endpoint[] {
  return browsers.filter((browser) => typeof browser !== 'string');
}

/** Removes the headers whose value is empty or undefined, and trims the other values. */
export function presentHeaders(headers: Record<string, string | undefined>): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).flatMap(([name, value]) => (value ? [[name, value.trim()]] : [])));
}
