// The libraries are bundled once, at installation. Each start then bundles only the app's own files.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const OPTIONS = { format: 'iife', minify: true, define: { 'process.env.NODE_ENV': '"production"' } } as const;
const ICONS = '@mui/icons-material';
const LIBRARY_IMPORT = /^import (?:([^;]+?) from )?"([^."][^"]*)"/gm;

/** Writes `assets/vendor.js`, which puts each library that `source` imports into `window.libraries`, and its CSS. */
export async function buildLibraries(cache: string, source: string): Promise<void> {
  const files = [...new Bun.Glob('src/**/*.{ts,tsx}').scanSync({ cwd: source, absolute: true })].sort();
  const imports = files.flatMap((file) => [...readFileSync(file, 'utf8').matchAll(LIBRARY_IMPORT)]);
  const names = new Set(imports.map(([, , name]) => name));
  const icons = new Set(
    imports.filter(([, , name]) => name === ICONS).flatMap(([, list]) => list.match(/(?<=[{,]\s*)\w+/g)),
  );

  const lines = [...names].map((name, index) => {
    if (name.endsWith('.css')) return `import '${name}';`;
    // There are ten thousand icons, so only those in use are bundled.
    if (name === ICONS) return `libraries['${name}'] = { ${[...icons].join()} };`;
    // The ES build of react-virtualized has a broken import.
    const path = name === 'react-virtualized' ? `${name}/dist/commonjs` : name;
    return `import * as m${index} from '${path}'; libraries['${name}'] = { ...m${index}, __esModule: true };`;
  });
  const iconLines = [...icons].map((icon) => `import ${icon} from '${ICONS}/esm/${icon}.js';`);
  const entry = join(cache, 'vendor.js');
  writeFileSync(entry, ['window.libraries = {};', ...iconLines, ...lines].join('\n'));
  await Bun.build({ ...OPTIONS, entrypoints: [entry], outdir: join(cache, 'public/assets') });
}

export async function buildFrontend(dir: string): Promise<void> {
  await Bun.build({
    ...OPTIONS,
    minify: false,
    jsx: { runtime: 'classic', factory: 'libraries.react.createElement', fragment: 'libraries.react.Fragment' },
    entrypoints: [join(dir, 'src/index.tsx')],
    outdir: join(dir, 'build'),
    plugins: [
      {
        name: 'libraries',
        setup(build) {
          build.onResolve({ filter: /^[^./]/ }, ({ path }) => ({ path, namespace: 'library' }));
          build.onLoad({ filter: /./, namespace: 'library' }, ({ path }) => ({
            contents: `module.exports = window.libraries['${path}'];`,
            loader: 'js',
          }));
        },
      },
    ],
  });
}
