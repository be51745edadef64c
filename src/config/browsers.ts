import type { Endpoint, ParsedConfig } from './schema.ts';

/** All endpoints together are one browser of this name, since they share its work. */
export const ENDPOINT = 'endpoint';

/** The name of each browser. One that is a path goes through `program`. */
export function browserNames(browsers: ParsedConfig['browsers'], program: (name: string) => string): string[] {
  return [...new Set(browsers.map((browser) => (typeof browser === 'string' ? program(browser) : ENDPOINT)))];
}

export function endpointsIn(browsers: ParsedConfig['browsers']): Endpoint[] {
  return browsers.filter((browser) => typeof browser !== 'string');
}

/** The headers that have a value. */
export function presentHeaders(headers: Record<string, string | undefined>): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).flatMap(([name, value]) => (value ? [[name, value.trim()]] : [])));
}
