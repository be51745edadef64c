import { withoutCiCommands } from '../system/text.ts';
import { isTerminal, paintFor } from './colors.ts';

const QUIET_EVERY = 10_000;

/** A line at the foot of the terminal that is redrawn in place. With no terminal, it is printed every 10 s. */
export class StatusLine implements Disposable {
  #isShown = false;
  #printedAt = Date.now();

  show(text: string): void {
    const { stderr } = process;
    if (isTerminal(stderr)) {
      // Wrapping is off while it is drawn: a line that wraps cannot be wiped.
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
