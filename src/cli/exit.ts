export const EXIT = {
  ok: 0,
  /** A route failed or was skipped, or `doctor` found a fault. */
  failed: 1,
  couldNotStart: 2,
  halted: 3,
  SIGHUP: 129,
  SIGINT: 130,
  SIGTERM: 143,
} as const;

// `bun run` and `npx` forward a Ctrl+C that the terminal has already sent, so two within this time count as one.
const DOUBLED_WITHIN_MS = 1000;

const interrupt = new AbortController();
let received: { code: number; at: number } | undefined;

/** Aborts on Ctrl+C, SIGTERM or a closed terminal, so that a command can clean up. A second Ctrl+C exits at once. */
export function interruptSignal(): AbortSignal {
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.off(name, onSignal).on(name, onSignal);
  return interrupt.signal;
}

/** The exit code for the signal that interrupted the process, such as 130 for Ctrl+C. Undefined if there was none. */
export function interruptCode(): number | undefined {
  return received?.code;
}

function onSignal(name: 'SIGINT' | 'SIGTERM' | 'SIGHUP'): void {
  if (received && name === 'SIGINT' && Date.now() - received.at > DOUBLED_WITHIN_MS) process.exit(received.code);
  received ??= { code: EXIT[name], at: Date.now() };
  interrupt.abort();
}
