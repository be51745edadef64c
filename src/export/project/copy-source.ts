// Copies declarations from this package's own source, with all that they refer to and nothing else. So the export matches
// text and numbers with the same code as a replay does.
import { readFileSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { namesUsedIn, type Statement, statementsOf } from '../code/syntax.ts';

export const SUPPORT_DIR = join(import.meta.dir, '../support');
/** The config's types would bring its whole schema along. */
const STAND_INS = { [join(SUPPORT_DIR, '../../config/schema.ts')]: join(SUPPORT_DIR, 'login.ts') };

interface Module {
  source: string;
  statements: Statement[];
  kept: Set<Statement>;
  /** The names that the kept statements refer to. */
  used: Set<string>;
}

export interface CopiedSource {
  /** By path in the export. */
  files: Map<string, string>;
  /** The packages that the files import. */
  packages: Set<string>;
}

/** `wanted` has the file that declares each name. Only named imports are followed, and none that is renamed with `as`. */
export function copySource(wanted: { file: string; name: string }[]): CopiedSource {
  const modules = new Map<string, Module>();
  const packages = new Set<string>();

  const open = (file: string): Module => {
    const known = modules.get(file);
    if (known) return known;
    const source = readFileSync(file, 'utf8');
    const module: Module = { source, statements: statementsOf(source), kept: new Set(), used: new Set() };
    modules.set(file, module);
    for (const statement of module.statements) {
      // A polyfill has no name to be found by.
      if (statement.type === 'ExpressionStatement') module.kept.add(statement);
      if (statement.type === 'ImportDeclaration' && statement.specifiers.length === 0)
        open(fileOf(statement.source.value, file));
    }
    return module;
  };
  const keep = (file: string, name: string): void => {
    const { statements, kept, used } = open(file);
    if (used.has(name)) return;
    used.add(name);
    for (const statement of statements.filter((one) => namesDeclaredBy(one).includes(name))) {
      if (statement.type !== 'ImportDeclaration') {
        kept.add(statement);
        for (const other of namesUsedIn(statement)) keep(file, other);
      } else if (statement.source.value.startsWith('.')) keep(fileOf(statement.source.value, file), name);
      else if (!statement.source.value.startsWith('node:')) packages.add(packageOf(statement.source.value));
    }
  };
  for (const { file, name } of wanted) keep(file, name);

  const files = new Map([...modules].map(([file, module]) => [pathInExport(file), sourceOf(file, module)]));
  if (files.size < modules.size) throw new Error('Two files that the export copies have the same name');
  return { files, packages };
}

export function pathInExport(file: string): string {
  return `support/${dirname(file) === SUPPORT_DIR ? '' : 'lib/'}${basename(file)}`;
}

/** How the export's file `from` imports its file `to`. */
export function importPath(from: string, to: string): string {
  return posix
    .relative(posix.dirname(from), to)
    .replace(/^(?!\.\.?\/|\.\.$)/, './')
    .replace(/(\/index)?\.ts$/, '');
}

function sourceOf(file: string, { source, statements, kept, used }: Module): string {
  const textOf = ({ start, end }: { start?: number | null; end?: number | null }): string =>
    source.slice(start ?? 0, end ?? 0);
  const imports = statements.flatMap((statement) => {
    if (statement.type !== 'ImportDeclaration') return [];
    const { value } = statement.source;
    const from = value.startsWith('.')
      ? importPath(pathInExport(file), pathInExport(fileOf(value, file)))
      : packageOf(value);
    if (statement.specifiers.length === 0) return `import '${from}';\n`;
    const names = statement.specifiers.filter(({ local }) => used.has(local.name)).map(textOf);
    return names.length > 0
      ? `import ${statement.importKind === 'type' ? 'type ' : ''}{ ${names} } from '${from}';\n`
      : [];
  });
  const declarations = statements
    .filter((statement) => kept.has(statement))
    .map((statement) => {
      // A comment with an empty line below it is about the whole file, of which this may be only a part.
      const above = source
        .slice(0, statement.start ?? 0)
        .split('\n')
        .slice(0, -1);
      const comments = above.slice(above.findLastIndex((line) => !/^(\/\/|\/\*| \*)/.test(line)) + 1);
      return [...comments, textOf(statement)].join('\n').replace(/^ *\/\/ biome-ignore.*\n/gm, '');
    });
  return [imports.join(''), ...declarations].join('\n\n');
}

function namesDeclaredBy(statement: Statement): string[] {
  if (statement.type === 'ImportDeclaration') return statement.specifiers.map(({ local }) => local.name);
  const declaration = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement;
  const parts = declaration?.type === 'VariableDeclaration' ? declaration.declarations : [declaration];
  return parts.flatMap((part) => Object(part).id?.name ?? []);
}

function fileOf(specifier: string, importer: string): string {
  const file = join(dirname(importer), specifier);
  return STAND_INS[file] ?? file;
}

function packageOf(specifier: string): string {
  return specifier === 'playwright-core' ? '@playwright/test' : specifier;
}
