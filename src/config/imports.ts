// Reads what a file of the user's imports, without running it.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { dirname, isAbsolute, sep } from 'node:path';

const PACKAGE = /^(?!bun$)(@[\w.-]+\/)?\w[\w.-]*(\/|$)/;

/** Whether Bun would download this import of `file`, as it does for a package if there is no node_modules. */
export function wouldDownload(specifier: string, file: string): boolean {
  const folders = createRequire(file).resolve.paths('any') ?? [];
  const hasPackages = folders.some((folder) => folder.endsWith('node_modules') && existsSync(folder));
  return !hasPackages && !isBuiltin(specifier) && PACKAGE.test(specifier);
}

/** `file`, and every file outside node_modules that it imports or requires by a fixed name, directly or not. */
export function filesLoadedBy(file: string): string[] {
  const files = new Set([file]);
  for (const importer of files) {
    for (const path of specifiersIn(importer)) {
      const found = wouldDownload(path, importer) ? undefined : resolved(path, importer);
      if (found && isAbsolute(found) && !found.split(sep).includes('node_modules')) files.add(found);
    }
  }
  return [...files];
}

/** What `file` imports or requires by a fixed name, as it is written there. */
export function specifiersIn(file: string): string[] {
  return scanned(file, (transpiler, source) => transpiler.scanImports(source)).map(({ path }) => path);
}

/** The imports of `file` that are not only types. */
export function importsOf(file: string): Bun.Import[] {
  return scanned(file, (transpiler, source) => transpiler.scan(source).imports);
}

function scanned(file: string, scan: (transpiler: Bun.Transpiler, source: Buffer) => Bun.Import[]): Bun.Import[] {
  const loader = /\.[cm]?ts$/.test(file) ? 'ts' : 'tsx';
  try {
    return scan(new Bun.Transpiler({ loader, trimUnusedImports: true }), readFileSync(file));
  } catch {
    // A syntax error is reported when the file is imported, with the file's name.
    return [];
  }
}

function resolved(specifier: string, importer: string): string | undefined {
  try {
    return Bun.resolveSync(specifier, dirname(importer));
  } catch {
    return undefined;
  }
}
