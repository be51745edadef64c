// Looks through many routes by their HTML. That takes no rendering, but misses what a script draws.
import type { TryOut } from '../try-out.ts';

const SEARCH_TIME = 20_000;

/** The first `most` of the routes whose HTML has the text. */
export async function routesWith(tryOut: TryOut, text: string, routes: string[], most: number): Promise<string[]> {
  const found: string[] = [];
  const deadline = Date.now() + SEARCH_TIME;
  for (const route of routes) {
    if (found.length === most || Date.now() > deadline) break;
    const html = (await tryOut.htmlAt(route)).replace(/<option\b[^>]*>[^<]*/gi, '');
    if (html.toLowerCase().includes(text.toLowerCase())) found.push(route);
  }
  return found;
}

/** The text of each route. A first request takes any message that the app shows only once. */
export async function textsAt(tryOut: TryOut, routes: string[]): Promise<string[]> {
  const texts: string[] = [];
  for (const route of [...routes.slice(0, 1), ...routes])
    texts.push((await tryOut.htmlAt(route)).replace(/<(script|style)\b.*?<\/\1>|<[^>]*>/gis, ' '));
  return texts.slice(1);
}
