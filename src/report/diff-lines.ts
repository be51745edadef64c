// The report's page uses this too, so it imports no library.

export interface DiffLine {
  /** A `remark` is git's own: the position of a hunk, a file's mode, a rename. */
  kind: 'file' | 'remark' | 'added' | 'removed' | 'context';
  text: string;
}

const KINDS: Record<string, DiffLine['kind']> = { '+': 'added', '-': 'removed', ' ': 'context' };

/** The lines of git's unified diff, with each file's header reduced to its path. */
export function diffLines(diff: string): DiffLine[] {
  const lines: DiffLine[] = [];
  // Only the position tells a header's `--- a/file` from a removed line that began with two dashes.
  let isInHeader = false;
  for (const text of diff.trimEnd().split('\n')) {
    if (text.startsWith('diff --git ')) {
      isInHeader = true;
      lines.push({ kind: 'file', text: /^diff --git a\/(.+) b\/\1$/.exec(text)?.[1] ?? text });
      continue;
    }
    if (text.startsWith('@@')) isInHeader = false;
    if (isInHeader && /^(index|---|\+\+\+) /.test(text)) continue;
    lines.push({ kind: KINDS[text.charAt(0)] ?? 'remark', text });
  }
  return lines;
}
