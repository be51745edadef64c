// The tools with which claude edits the app's copy. Unlike its built-in tools, they refuse a forbidden edit at once.
import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { tidyPath } from '../../agent/repository-tools.ts';
import { Refusal, type Tool, tool } from '../../agent/tool.ts';
import { hasLinkOnPath } from '../../system/paths.ts';
import { MASK } from '../../system/redactor.ts';
import type { FixContext } from '../context.ts';

const MAX_TEXT = 500_000;

const path = z.string().min(1).max(500).describe('The path from the root of the repository.');
const text = z.string().max(MAX_TEXT);

export function editTools(context: FixContext): Tool[] {
  return [
    tool(
      'edit',
      'Replaces a piece of a file.',
      {
        path,
        old: text
          .min(1)
          .describe('The exact text to replace. It must occur only once, so include surrounding lines if necessary.'),
        new: text,
      },
      (input) => change(context, input.path, (before) => replaced(before, input.old, input.new)),
    ),
    tool('write', 'Creates a file, or replaces the whole content of one.', { path, content: text }, (input) =>
      change(context, input.path, (before = '') => withLineEndingsOf(before, input.content)),
    ),
    tool('remove', 'Removes a file.', { path }, (input) =>
      change(context, input.path, (before) => {
        if (before === undefined) throw new Refusal('There is no such file.');
        return undefined;
      }),
    ),
  ];
}

/** Creates, edits or deletes a file. `rewrite` maps the old text to the new text, where undefined means "no file". */
async function change(
  context: FixContext,
  typed: string,
  rewrite: (before: string | undefined) => string | undefined,
): Promise<string> {
  const { app, repository, protection, record } = context;
  const { worktree } = app;
  const path = tidyPath(typed);
  const file = join(worktree.dir, path);
  await app.stop();
  const why = await whyNotWritable(context, typed, path);
  if (why) throw new Refusal(`${typed} may not be changed: ${why}.`);

  const before = existsSync(file) ? readText(file) : undefined;
  const after = rewrite(before);
  if (after?.includes(MASK) && !before?.includes(MASK))
    throw new Refusal(
      `${MASK} stands for a secret that you are not shown. Use edit on a piece of the file that does not contain it.`,
    );
  if (after === undefined) rmSync(file);
  else {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, after);
  }
  const violations = await protection.violations(record.fix.head, await worktree.snapshot());
  await repository.refresh();
  const warnings = violations.map((violation) => `${violation} Undo that change.`);
  return [...warnings, `${path} is ${after === undefined ? 'removed' : 'saved'}.`].join('\n');
}

async function whyNotWritable(
  { app: { worktree }, protection, record }: FixContext,
  typed: string,
  path: string,
): Promise<string | undefined> {
  if (
    /^\/|[\\:\p{Cc}]/u.test(typed) ||
    /^\.\.?(\/|$)/.test(path) ||
    path.split('/').some((name) => Buffer.byteLength(name) > 200)
  )
    return 'give a plain path from the root of the repository';
  // A symbolic link could lead out of the copy of the app, or to a protected file.
  if (hasLinkOnPath(worktree.dir, path)) return 'it is a link, or is inside a linked folder';
  const names = path.split('/');
  for (let depth = 1; depth <= names.length; depth++) {
    const stat = lstatSync(join(worktree.dir, ...names.slice(0, depth)), { throwIfNoEntry: false });
    if (!stat) break;
    if (stat.isDirectory() === (depth === names.length))
      return stat.isDirectory() ? 'it is a folder' : 'one of its folders is a file';
  }
  return (await protection.whyNotEditable(path, record.fix.head)) ?? (await worktree.whyNotCommittable(path));
}

function readText(file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  } catch {
    throw new Refusal('That file is not UTF-8 text, so it cannot be changed here.');
  }
}

function replaced(before: string | undefined, old: string, replacement: string): string {
  if (before === undefined) throw new Refusal('There is no such file. Find its path with list or search.');
  const pattern = new RegExp(old.split(/\r?\n/).map(RegExp.escape).join('\\r?\\n'), 'g');
  const count = before.match(pattern)?.length ?? 0;
  if (count === 0)
    throw new Refusal('The file does not have that text. Read the file again, and copy the text to replace exactly.');
  if (count > 1) throw new Refusal(`The file has that text ${count} times. Include surrounding lines to pick one.`);
  return before.replace(pattern, () => withLineEndingsOf(before, replacement));
}

function withLineEndingsOf(before: string, after: string): string {
  return /^[^\n]*\r\n/.test(before) ? after.replace(/\r?\n/g, '\r\n') : after;
}
