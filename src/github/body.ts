// Builds the body of a review, comment or issue: a hidden marker, then as much Markdown as GitHub accepts.

/** GitHub allows 65,536 "characters", and does not say how it counts them. Counting bytes is always safe. */
const MAX_BYTES = 65_536;
const CUT_NOTE = '_The rest is left out, as it is too long for GitHub._';

/** The code fence and the number of `<details>` elements that are still open at a line of Markdown. */
interface OpenBlocks {
  /** The opening line's code fence, with its indentation. */
  fence?: string;
  details: number;
}

export function markedBody(label: string, markdown: string): string {
  return cutToFit(`${markerOf(label)}\n\n${markdown.toWellFormed()}`, MAX_BYTES);
}

/** Whether the body starts with the runner's hidden marker. A marker further down could be in quoted text. */
export function hasMarker(label: string, body: string | null | undefined): boolean {
  return body?.startsWith(markerOf(label)) ?? false;
}

function markerOf(label: string): string {
  return `<!-- claude-runner ${label} -->`;
}

/** Cuts Markdown that has more than `maxBytes`, closes the blocks that are open there, and says that it was cut. */
export function cutToFit(markdown: string, maxBytes: number): string {
  if (Buffer.byteLength(markdown) <= maxBytes) return markdown;
  let kept = '';
  // Reserve one byte for the newline after the truncated line.
  let room = maxBytes - 1;
  let open: OpenBlocks = { details: 0 };
  for (const line of markdown.split('\n')) {
    const after = openAfter(line, open);
    const size = Buffer.byteLength(line) + 1;
    if (size + endingOf(after).length > room) {
      const start = firstBytes(line, room - endingOf(open).length);
      // Do not cut inside a code span, whose text could then @-mention someone, or inside a tag, which would hide the
      // rest.
      return `${kept}${open.fence ? start : start.replace(/(?<!\\)(\\\\)*[`<].*|~~~.*/s, '')}\n${endingOf(open)}`;
    }
    kept += `${line}\n`;
    room -= size;
    open = after;
  }
  return kept;
}

function openAfter(line: string, { fence, details }: OpenBlocks): OpenBlocks {
  if (fence) {
    const isClosing = /^\s*(`+|~+)\s*$/.test(line) && line.trim().startsWith(fence.trim());
    return { fence: isClosing ? undefined : fence, details };
  }
  const [opening] = /^ *(`{3,}(?=[^`]*$)|~{3,})/.exec(line) ?? [];
  if (opening) return { fence: opening, details };

  const count = (tag: RegExp): number => line.replace(/\\.|`[^`]*`/g, '').match(tag)?.length ?? 0;
  return { details: Math.max(0, details + count(/<details\b/gi) - count(/<\/details>/gi)) };
}

function endingOf({ fence, details }: OpenBlocks): string {
  return `${fence ? `${fence}\n` : ''}${'\n</details>\n'.repeat(details)}\n${CUT_NOTE}`;
}

/** The first `bytes` bytes of a text, without splitting a character. */
function firstBytes(text: string, bytes: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, bytes)));
  return text.slice(0, read);
}
