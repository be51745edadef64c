import picocolors from 'picocolors';
import { describeCounts, dollars } from '../results/labels.ts';
import { isUnderWay, type Progress, progressOf } from '../results/progress.ts';
import type { Listener } from '../results/sweep.ts';
import { cut, duration, oneLine, withoutCiCommands } from '../system/text.ts';
import type { Tone } from './digest.ts';
import { APPROVE_LABEL, type Digest, type DigestLine } from './digest.ts';
import { lineOf } from './event-lines.ts';

export type Paint = Record<Tone | 'dim' | 'bold', (text: string) => string>;

const MAX_SHOWN_ERRORS = 5;
const QUIET_EVERY = 10_000;

/** Results go to stdout as they arrive; everything else goes to stderr, above the progress line. */
export function terminalReporter(): Listener {
  const status = new StatusLine();
  return (event, sweep) => {
    const line = lineOf(event, sweep);
    if (line && line.kind !== 'detail') {
      const stream = line.kind === 'result' ? process.stdout : process.stderr;
      const paint = paintFor(stream);
      const rest = line.kind === 'result' ? shortened(line.more) : line.more;
      const first = line.kind === 'step' ? paint.dim(cut(line.text, 160)) : paint[line.tone](line.text);
      status.clear();
      stream.write(withoutCiCommands(`${[first, ...rest.map((text) => `    ${text}`)].join('\n')}\n`));
    }
    if (!isUnderWay(sweep.phase)) status.clear();
    else if (event.type === 'job-finished' || (line && isTerminal(process.stderr))) {
      status.show(progressLine(progressOf(sweep)));
    }
  };
}

function progressLine(progress: Progress): string {
  const { total, pending, timeLeftMs, currentRoutes, flows, costUsd } = progress;
  const parts = [
    `${total - pending}/${total}`,
    describeCounts(progress),
    timeLeftMs === undefined ? '' : `about ${duration(Math.max(timeLeftMs, 1000))} left`,
    // Show the cost if there are flows: recording them uses claude, even with the otherwise free `direct` driver.
    flows && costUsd > 0 ? dollars(costUsd) : '',
    oneLine(currentRoutes.join(' ')),
  ];
  return parts.filter(Boolean).join(' · ');
}

export function digestText({ headline, tone, sections }: Digest, stream: { isTTY?: boolean } = {}): string {
  const paint = paintFor(stream);
  const indented = (line: DigestLine): string => {
    if (typeof line === 'string') return `  ${line}`;
    const { text, details = [], approve } = line;
    return [`  ${text}`, ...details, ...(approve ? [`${paint.dim(APPROVE_LABEL)} ${approve}`] : [])].join('\n    ');
  };
  const blocks = sections.map(({ title, tone, lines }) =>
    [paint.bold(paint[tone](title)), ...lines.map(indented)].join('\n'),
  );
  return [paint.bold(paint[tone](headline)), ...blocks].join('\n\n');
}

function shortened(errors: string[]): string[] {
  const more = errors.length > MAX_SHOWN_ERRORS ? [`and ${errors.length - MAX_SHOWN_ERRORS} more`] : [];
  return [...errors.slice(0, MAX_SHOWN_ERRORS).map((text) => cut(text, 300)), ...more];
}

/** Colour functions for a stream. They add colour only on a terminal, and never if `NO_COLOR` is set. */
export function paintFor(stream: { isTTY?: boolean }): Paint {
  const colors = picocolors.createColors(isTerminal(stream) && !process.env.NO_COLOR);
  return {
    good: colors.green,
    bad: colors.red,
    warn: colors.yellow,
    plain: String,
    dim: colors.dim,
    bold: colors.bold,
  };
}

function isTerminal(stream: { isTTY?: boolean }): boolean {
  return stream.isTTY === true && process.env.TERM !== 'dumb';
}

/** A line at the foot of the terminal that is redrawn in place. With no terminal, it is printed every 10 s. */
export class StatusLine implements Disposable {
  #isShown = false;
  #printedAt = Date.now();

  show(text: string): void {
    const { stderr } = process;
    if (isTerminal(stderr)) {
      // Turn off line wrapping while drawing, since a wrapped line could not be erased.
      stderr.write(`\r\x1b[?7l${paintFor(stderr).dim(text)}\x1b[K\x1b[?7h`);
      this.#isShown = true;
    } else if (Date.now() - this.#printedAt >= QUIET_EVERY) {
      stderr.write(`${withoutCiCommands(text)}\n`);
      this.#printedAt = Date.now();
    }
  }

  clear(): void {
    if (this.#isShown) process.stderr.write('\r\x1b[K');
    this.#isShown = false;
  }

  [Symbol.dispose](): void {
    this.clear();
  }
}
