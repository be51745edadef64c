import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

interface Framework {
  /** The framework is detected by this package in package.json, or by its config file. */
  dependency: string;
  config: string;
  /** Lists the framework's routes. `settings` is the source text of its config file, which is never run. */
  routes(projectDir: string, settings: string): string[];
}

const GROUP = /^\(.*\)$/;
const NOT_A_PAGE = /\.(d|test|spec|stories)$/;

const FRAMEWORKS: Framework[] = [
  { dependency: 'next', config: 'next.config.*', routes: nextRoutes },
  { dependency: '@sveltejs/kit', config: 'svelte.config.*', routes: svelteKitRoutes },
  { dependency: 'nuxt', config: 'nuxt.config.*', routes: nuxtRoutes },
  { dependency: 'astro', config: 'astro.config.*', routes: astroRoutes },
];

/** The routes of a file-based router. Parameters stay as placeholders, as in `/blog/[slug]`. */
export function fileRoutes(projectDir: string): string[] {
  const manifest = join(projectDir, 'package.json');
  const declared = existsSync(manifest) ? readFileSync(manifest, 'utf8') : '';
  const found = FRAMEWORKS.flatMap(({ dependency, config, routes }) => {
    const [configFile] = filesIn(projectDir, config).sort();
    if (!configFile && !declared.includes(`"${dependency}":`)) return [];
    return routes(projectDir, configFile ? codeOf(join(projectDir, configFile)) : '');
  });
  return [...new Set(found)].sort();
}

function nextRoutes(projectDir: string, settings: string): string[] {
  // A Markdown plugin for Next.js adds .md and .mdx pages without listing them in `pageExtensions`.
  const usual = ['tsx', 'ts', 'jsx', 'js', ...(/mdx|nextra|markdoc/i.test(settings) ? ['md', 'mdx'] : [])];
  const extensions = listIn(settings, 'pageExtensions', usual);
  // If `app` or `pages` is in the project's root, Next.js does not look in `src`.
  const root = ['app', 'pages'].some((folder) => existsSync(join(projectDir, folder))) ? '' : 'src';
  const inApp = pagesIn(join(projectDir, root, 'app'), extensions)
    .filter((page) => /(^|\/)page$/.test(page) && !/(^|\/)(_|\(\.+\))/.test(page))
    .map((page) => page.replaceAll(/%5F/gi, '_').split('/').slice(0, -1))
    .map((folders) => folders.filter((folder) => !GROUP.test(folder) && !folder.startsWith('@')));
  const inPages = pagesIn(join(projectDir, root, 'pages'), extensions)
    .filter((page) => !/^(api(\/|$)|(_app|_document|_error|404|500)$)|(^|\/)_(meta|middleware)$/.test(page))
    .map(segmentsOfPage);
  return [...inApp, ...inPages].map(routeFrom);
}

function svelteKitRoutes(projectDir: string, settings: string): string[] {
  const usual = ['svelte', 'md', 'svx'];
  return pagesIn(join(projectDir, 'src/routes'), [...usual, ...listIn(settings, 'extensions', usual)])
    .filter((page) => /(^|\/)\+page(@[^/]*)?$/.test(page))
    .map((page) => page.split('/').slice(0, -1))
    .map((folders) => routeFrom(folders.filter((folder) => !GROUP.test(folder))));
}

function nuxtRoutes(projectDir: string): string[] {
  return ['pages', 'app/pages', 'src/pages']
    .flatMap((folder) => pagesIn(join(projectDir, folder), ['vue', 'js', 'jsx', 'mjs', 'ts', 'tsx']))
    .filter((page) => !/(^|\/)-/.test(page))
    .map((page) => page.replace(/\.(client|server)$/, '').split('/'))
    .map((segments) => routeFrom(segments.filter((segment) => segment !== 'index' && !GROUP.test(segment))));
}

function astroRoutes(projectDir: string): string[] {
  return pagesIn(join(projectDir, 'src/pages'), ['astro', 'md', 'markdown', 'mdx', 'html'])
    .filter((page) => !/(^|\/)_|^(404|500)$/.test(page))
    .map((page) => routeFrom(segmentsOfPage(page)));
}

/** The paths of the files in `folder` that have one of these extensions, with the extension removed. */
function pagesIn(folder: string, extensions: string[]): string[] {
  const endings = extensions.map((extension) => extension.replace(/^\.?/, '.')).sort((a, b) => b.length - a.length);
  return filesIn(folder, '**/*').flatMap((file) => {
    const ending = endings.find((one) => file.endsWith(one));
    const page = ending && file.slice(0, -ending.length);
    return page && !NOT_A_PAGE.test(page) ? page : [];
  });
}

function filesIn(cwd: string, pattern: string): string[] {
  return existsSync(cwd) ? [...new Bun.Glob(pattern).scanSync({ cwd })].map((file) => file.replaceAll('\\', '/')) : [];
}

function segmentsOfPage(page: string): string[] {
  return page.replace(/(^|\/)index$/, '').split('/');
}

/** Builds a route from its segments, leaving out optional parameters. */
function routeFrom(segments: string[]): string {
  const required = segments.map((segment) => segment.replace(/\[\[.*?\]\]/g, '')).filter(Boolean);
  return `/${required.map(encodeSegment).join('/')}`;
}

/** URL-encodes a segment, apart from its `[parameters]`. SvelteKit escapes a character as `[x+2e]` or `[u+00e9]`. */
function encodeSegment(segment: string): string {
  const unescaped = (text: string): string =>
    text.replace(/\[[xu]\+([\da-f]{2,5})\]/gi, (_, code) => String.fromCodePoint(Number.parseInt(code, 16)));
  const encoded = (text: string): string => encodeURI(text.toWellFormed()).replace(/[/?#]/g, encodeURIComponent);
  return segment
    .split(/(\[(?![xu]\+)[^\]]*\])/)
    .map((part, index) => (index % 2 === 1 ? part : encoded(unescaped(part))))
    .join('');
}

/** A file's code with the comments removed. */
function codeOf(file: string): string {
  const text = readFileSync(file, 'utf8');
  try {
    return new Bun.Transpiler({ loader: 'ts' }).transformSync(text);
  } catch {
    return text;
  }
}

/**
 * Reads a list of strings from a config file's code, written inline or in a constant. If the list is computed, `usual`
 * is added to it.
 */
function listIn(code: string, name: string, usual: string[]): string[] {
  const assigned = (key: string): string | undefined =>
    new RegExp(
      `(?<![\\w$])${RegExp.escape(key)}["']?\\s*[:=]\\s*(?!\\s)([^[\\]\\n,;]{0,200}\\[[^\\]]{0,1000}\\]\\.?|[\\w$]+)`,
    ).exec(code)?.[1];
  const value = assigned(name) ?? '';
  const list = /^[\w$]+$/.test(value) ? (assigned(value) ?? '') : value;
  const STRING = /["'`]([\w.]+)["'`]/g;
  const strings = [...list.matchAll(STRING)].map(([, text = '']) => text);
  return /^\[[\s,]*\]$/.test(list.replace(STRING, '')) ? strings : [...strings, ...usual];
}
