import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

interface Router {
  /** Its files are a router's only in a project that has this package, or its config file. */
  dependency: string;
  config: string;
  folders: string[];
  pages: string;
  /** Files that match, and are no page. */
  except?: RegExp;
}

const NEXT = { dependency: 'next', config: 'next.config.*' };
const ROUTERS: Router[] = [
  { ...NEXT, folders: ['app', 'src/app'], pages: '**/page.{js,jsx,ts,tsx,md,mdx}', except: /(^|\/)(_|\(\.+\))/ },
  {
    ...NEXT,
    folders: ['pages', 'src/pages'],
    pages: '**/*.{js,jsx,ts,tsx,md,mdx}',
    except: /^(api\/|_|(404|500)\.)|\.(d|test|spec)\.\w+$/,
  },
  { dependency: '@sveltejs/kit', config: 'svelte.config.*', folders: ['src/routes'], pages: '**/+page*.svelte' },
  {
    dependency: 'nuxt',
    config: 'nuxt.config.*',
    folders: ['pages', 'app/pages', 'src/pages'],
    pages: '**/*.vue',
    except: /(^|\/)-/,
  },
  {
    dependency: 'astro',
    config: 'astro.config.*',
    folders: ['src/pages'],
    pages: '**/*.{astro,md,mdx,html}',
    except: /(^|\/)_|^(404|500)\./,
  },
];

/** The routes of a file-based router. One with a parameter keeps it: `/blog/[slug]`. */
export function fileRoutes(projectDir: string): string[] {
  const manifest = join(projectDir, 'package.json');
  const declared = existsSync(manifest) ? readFileSync(manifest, 'utf8') : '';
  const isUsed = ({ dependency, config }: Router): boolean =>
    declared.includes(`"${dependency}":`) || filesIn(projectDir, config).length > 0;

  const routes = ROUTERS.filter(isUsed).flatMap(({ folders, pages, except }) => {
    const files = folders.flatMap((folder) => filesIn(join(projectDir, folder), pages));
    return files.filter((file) => !except?.test(file)).map((file) => routeOfFile(file, !pages.startsWith('**/*')));
  });
  return [...new Set(routes)].sort();
}

function filesIn(cwd: string, pattern: string): string[] {
  return existsSync(cwd) ? [...new Bun.Glob(pattern).scanSync({ cwd })].map((file) => file.replaceAll('\\', '/')) : [];
}

function routeOfFile(file: string, isNamedByFolder: boolean): string {
  const path = isNamedByFolder
    ? file.replace(/[^/]*$/, '')
    : file.replace(/(\.(client|server))?\.\w+$/, '').replace(/(^|\/)index$/, '');
  // Groups, slots and optional parameters add nothing to the shortest address.
  const segments = path.split('/').filter((segment) => segment && !/^(\(.*\)|@.*|\[\[.*\]\])$/.test(segment));
  return `/${segments.map((segment) => (segment.includes('[') ? segment : encodeURI(segment))).join('/')}`;
}
