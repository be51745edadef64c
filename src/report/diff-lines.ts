// This file is bundled into the HTML report, so it must import no library.

export interface DiffLine {
  /** A `remark` is a line of git metadata, such as a hunk's position, a file mode or a rename. */
  kind: 'file' | 'remark' | 'added' | 'removed' | 'context';
  text: string;
}

const KINDS: Record<string, DiffLine['kind']> = { '+': 'added', '-': 'removed', ' ': 'context' };

/** The lines of git's unified diff, with each file's header reduced to its path. */
export function diffLines(diff: string): DiffLine[] {
  const lines: DiffLine[] = [];
  // A header's `--- a/file` looks like a removed line that starts with two dashes, so track whether this is a header.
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
