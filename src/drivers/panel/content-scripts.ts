// Only a local Chrome can load the audit extension from its folder. For any other browser, the runner injects the
// extension's content scripts into each page, in the JavaScript worlds (main or isolated) that its manifest names.

import { join } from 'node:path';
import { z } from 'zod';
import { addIsolatedScript } from '../../browser/page/isolated-script.ts';
import type { Tab } from '../../browser/page/tab.ts';
import { messageOf, SetupError } from '../../system/errors.ts';
import { readText } from '../../system/files.ts';

export interface ContentScripts {
  /** JavaScript source to run in the page's main world. It also adds the extension's CSS. */
  main: string;
  isolated: string;
  /** The APIs that the scripts use and that only a loaded extension has, such as `chrome.storage`. */
  lacking: string[];
}

const files = z.array(z.string()).default([]);
const entrySchema = z.object({
  matches: files,
  exclude_matches: files,
  js: files,
  css: files,
  run_at: z.enum(['document_start', 'document_end', 'document_idle']).default('document_idle'),
  world: z.enum(['ISOLATED', 'MAIN']).default('ISOLATED'),
  all_frames: z.boolean().default(false),
});
type Entry = z.output<typeof entrySchema>;

/** Matches a use of a Chrome extension API, except `runtime.onMessage`, for which `STAND_IN` provides a stub. */
const EXTENSION_API =
  /\b(?:chrome|browser)\??\.(?!runtime\??\.onMessage\b)(?:runtime\??\.\w+|storage|i18n|dom)\b|(?<== (?:globalThis\.|window\.)?)chrome\b(?![.?])/g;
const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;
const STAND_IN =
  'const chrome = { runtime: { onMessage: { addListener() {}, removeListener() {} } } }, browser = chrome;';

export function contentScriptsOf(extensionDir: string): ContentScripts {
  const read = <Value>(file: string, parse: (text: string) => Value): Value => {
    try {
      return parse(readText(join(extensionDir, file)));
    } catch (error) {
      const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
      throw new SetupError(`The extension's ${file} cannot be read: ${cause}`);
    }
  };
  const manifest = z.object({ content_scripts: z.array(entrySchema).default([]) });
  const entries = read('manifest.json', (text) => manifest.parse(Bun.JSONC.parse(text))).content_scripts;
  const scriptsOf = ({ js }: Entry): string[] => js.map((file) => read(file, checkedScript));
  const stylesOf = ({ css }: Entry): string[] =>
    css.map((file) => `(${addStyles})(${JSON.stringify(read(file, String))})`);
  const { MAIN: main = [], ISOLATED: isolated = [] } = Object.groupBy(entries, ({ world }) => world);
  const withoutComments = isolated
    .flatMap(scriptsOf)
    .map((script) => new Bun.Transpiler({ loader: 'js' }).transformSync(script));
  return {
    main: sourceOf(main, scriptsOf) + sourceOf(entries, stylesOf),
    isolated: `{${STAND_IN}${sourceOf(isolated, scriptsOf)}}`,
    lacking: [...new Set(withoutComments.join('\n').replace(STRING, '').match(EXTENSION_API))],
  };
}

export async function injectContentScripts(tab: Tab, { main, isolated }: ContentScripts): Promise<void> {
  await tab.page.addInitScript(main);
  await addIsolatedScript(tab, isolated);
}

/** Joins the code of `content_scripts` entries. Those for the same URLs are nested, so that they share variables. */
function sourceOf(entries: Entry[], codeOf: (entry: Entry) => string[]): string {
  const nested = ([entry, ...later]: Entry[]): string =>
    entry
      ? `(${runIfMatching})(${JSON.stringify(placesOf(entry))}, () => {;${[...codeOf(entry), nested(later)].join('\n;')}});`
      : '';
  const inOrder = entries.toSorted((a, b) => Number(placesOf(b).isAtStart) - Number(placesOf(a).isAtStart));
  const groups = Map.groupBy(inOrder, ({ matches, exclude_matches }) => JSON.stringify([matches, exclude_matches]));
  return [...groups.values()].map(nested).join('');
}

function checkedScript(source: string): string {
  new Function(source);
  return source;
}

interface Places {
  matches: string[];
  except: string[];
  isAtStart: boolean;
  isInFrames: boolean;
}

function placesOf({ matches, exclude_matches, run_at, all_frames }: Entry): Places {
  const [isAtStart, isInFrames] = [run_at === 'document_start', all_frames];
  return { matches: matches.map(regExpOf), except: exclude_matches.map(regExpOf), isAtStart, isInFrames };
}

/** Converts a Chrome match pattern, such as `https://*.example.com/*`, to the source of a regular expression. */
export function regExpOf(pattern: string): string {
  const [, scheme = '*', host = '*', port = '*', path = '/*'] =
    /^(.+?):\/\/([^/]+?)(?::(\d+|\*))?(\/.*)$/.exec(pattern) ?? [];
  const hosts =
    host === '*' ? '[^/]+' : `${host.startsWith('*.') ? '([^/]+\\.)?' : ''}${RegExp.escape(host.replace('*.', ''))}`;
  const ports = /^(\*|80|443)$/.test(port) ? '(:\\d+)?' : `:${port}`;
  return `^${scheme === '*' ? 'https?' : scheme}://${hosts}${ports}${path.split('*').map(RegExp.escape).join('.*')}$`;
}

// Runs inside the page, before the page's own scripts. Calls `run` when and where Chrome would run the content script.
function runIfMatching({ matches, except, isAtStart, isInFrames }: Places, run: () => void): void {
  const isHere = (pattern: string): boolean =>
    new RegExp(pattern).test(location.origin + location.pathname + location.search);
  if ((window !== top && !isInFrames) || !matches.some(isHere) || except.some(isHere)) return;
  if (isAtStart || document.readyState !== 'loading') run();
  else document.addEventListener('DOMContentLoaded', run, { once: true });
}

// Runs inside the page. Uses `adoptedStyleSheets`, which a Content Security Policy cannot block.
function addStyles(text: string): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(text);
  document.adoptedStyleSheets.push(sheet);
}
