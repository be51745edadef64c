// Shows a diff to claude: as much as fits goes into the prompt, and a tool serves the rest.
import { z } from 'zod';
import type { ChangedFile } from '../git/diff.ts';
import type { Redact } from '../system/redactor.ts';
import { block } from './prompt.ts';
import type { Repository } from './repository.ts';
import { fromLine, linesFrom } from './repository-tools.ts';
import { Refusal, type Tool, tool } from './tool.ts';

const ROOM = { forAll: 60_000, forOne: 15_000 };
const MAX_NAMED = 300;
const GENERATED = /(^|[/.-])lock\.(json|yaml)$|\.(lockb?|sum|snap|map|min\.\w+)$/;

/** Filters a diff's changed files down to those that claude may read. */
export function visibleFiles(files: ChangedFile[], repository: Repository): ChangedFile[] {
  return files.filter(({ path, formerPath = path }) => !repository.isHidden(path) && !repository.isHidden(formerPath));
}

export function diffBlock(files: ChangedFile[]): string {
  let room = ROOM.forAll;
  const parts = files.slice(0, MAX_NAMED).map(({ path, formerPath, status, patch }) => {
    const heading = `=== ${path} (${status}${formerPath ? ` from ${formerPath}` : ''})`;
    if (patch === undefined) return `${heading}: no lines to show. It may be binary, or too large: use read.`;
    if (GENERATED.test(path) || patch.length > Math.min(room, ROOM.forOne)) return `${heading}: left out. Use diff.`;
    room -= patch.length;
    return `${heading}\n${patch}`;
  });
  const more = files.length > MAX_NAMED ? [`… and ${files.length - MAX_NAMED} more files`] : [];
  return block('diff', [...parts, ...more].join('\n'));
}

export function diffTool(files: ChangedFile[], redact: Redact): Tool {
  return tool('diff', 'Shows what has changed in one file.', { path: z.string().max(500), fromLine }, (input) => {
    const patch = files.find(({ path }) => path === input.path)?.patch;
    if (patch === undefined) throw new Refusal(`The diff has no lines for ${input.path}.`);
    return linesFrom(redact(patch), input.fromLine);
  });
}
