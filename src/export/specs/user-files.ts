// Brings the files that flows upload, and the functions that they run, into the export.
import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { basename, isAbsolute, relative, sep } from 'node:path';
import { filesLoadedBy, importsOf } from '../../config/imports.ts';
import { readText } from '../../system/files.ts';
import type { ExportContext } from '../context.ts';

/** A path from `folder` to `file`, with forward slashes. */
export function pathFrom(folder: string, file: string): string {
  return relative(folder, file).replaceAll(sep, '/');
}

/** Copies a file, with the others that it needs, and returns its path from the export's folder. */
export function carryFile(file: string, context: ExportContext, needed = [file]): string {
  const { config, folder, secrets, copies, notes } = context;
  const pathOf = (one: string): string => pathFrom(config.flows.dir, one);
  const contents = new Map(needed.map((one) => [pathOf(one), readFileSync(one)]));
  const reason =
    ([...contents.keys()].some((path) => path.startsWith('../') || isAbsolute(path)) &&
      'needs files outside flows.dir') ||
    ([...contents.values()].map(String).some((text) => secrets.redact(text) !== text) && 'holds a secret');
  if (reason) {
    notes.add(`${pathOf(file)} ${reason}, so it is not copied. The export uses it where it is.`);
    return pathFrom(folder, file);
  }
  for (const [path, content] of contents) copies.set(`files/${path}`, content);
  return `files/${pathOf(file)}`;
}

/** Copies the file of a `run` step, and returns its path from the export's folder. */
export function carryFunction(file: string, context: ExportContext): string {
  const files = filesLoadedBy(file);
  for (const name of packagesOf(files).filter((one) => !/^(@playwright\/test|playwright(-core)?)$/.test(one)))
    context.notes.add(`${basename(file)} imports ${name}. Add that package to the export's package.json.`);
  return carryFile(file, context, files);
}

/** Why Node could not load the function. A failed import would stop every test of the export. */
export function whyNotRunnable({ file, name }: { file: string; name: string }): string | undefined {
  const files = filesLoadedBy(file);
  const source = readText(file);
  if (/\bBun\.\w|\bimport\.meta\.(dir|path|file)\b/.test(files.map(readText).join('\n')))
    return `${basename(file)} uses Bun's own functions, which Node lacks`;
  const lacking = packagesOf(files).find((one) => /^(bun|claude-runner)(?![\w-])/.test(one));
  if (lacking) return `${basename(file)} imports ${lacking}, which the export lacks`;
  if (/\brequire\(|\bmodule\.exports\b/.test(source) && !file.endsWith('.cjs'))
    return `${basename(file)} uses require or module.exports, and the export is made of ES modules`;
  const mayExport = source.includes(name) || /\bexport \*/.test(source) || file.endsWith('.cjs');
  return mayExport ? undefined : `${basename(file)} exports no function named ${name}`;
}

/** Whether the function may read its second argument. If it declares none, a type check would refuse one. */
export function takesUnique(file: string): boolean {
  return filesLoadedBy(file).some((one) => readText(one).includes('unique'));
}

function packagesOf(files: string[]): string[] {
  const paths = files.flatMap(importsOf).map(({ path }) => path);
  return paths.filter((path) => !/^[./]/.test(path) && (path.startsWith('bun') || !isBuiltin(path)));
}
