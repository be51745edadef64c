import type { Child } from './children.ts';
import type { Redact } from './redactor.ts';
import { cut, duration, printable } from './text.ts';
import { abortable, within } from './waiting.ts';

export interface Command {
  command: string;
  cwd: string;
}

export interface CommandFailure {
  /** How the command failed, such as `ended with exit code 1`. */
  how: string;
  output: string;
  /** The shell or the package manager does not know the command. */
  isUnknown: boolean;
  hasTimedOut: boolean;
}

const NOT_FOUND_EXIT_CODE = 127;
/** What npm, yarn, pnpm and Bun print about a script or program that does not exist. */
const NO_SUCH_SCRIPT =
  /failed with exit code 127|missing script|script not found|couldn't find a script|command ".{1,200}" not found/i;
const KEPT_CHARACTERS = 200_000;
const SHOWN = { lines: 60, lineLength: 300 };
/** Milliseconds to wait for a command's remaining output after the command has ended. */
const LINGER = 500;

interface Deadline {
  timeout: number;
  /** The config key that sets `timeout`, to name in a message. */
  key: string;
}

/** Waits for a command to exit. `failure` is undefined if it succeeded. */
export async function waitForCommand(
  child: Child,
  { timeout, key }: Deadline,
  signal: AbortSignal,
): Promise<{ output: string; failure?: CommandFailure }> {
  let output = '';
  const reading = [child.stdout, child.stderr].map(async (stream) => {
    for await (const text of stream.setEncoding('utf8')) output = (output + text).slice(-KEPT_CHARACTERS);
  });
  const drained = Promise.allSettled(reading);
  const exit = await abortable(within(timeout, child.exited), signal);
  await within(LINGER, drained);
  if (exit?.code === 0) return { output };

  const how = exit ? `ended with ${exit.description}` : `did not end within ${duration(timeout)} (${key})`;
  const isUnknown = exit?.code === NOT_FOUND_EXIT_CODE || NO_SUCH_SCRIPT.test(output);
  return { output, failure: { how, output, isUnknown, hasTimedOut: !exit } };
}

/** An error message for a failed command, with the last lines of its output. */
export function describeFailure(command: string, { how, output }: CommandFailure, redact: Redact): string {
  const lines = printable(redact(output))
    .split('\n')
    .filter((line) => line.trim())
    .slice(-SHOWN.lines)
    .map((line) => cut(line, SHOWN.lineLength));
  return [`\`${redact(command)}\` ${how}.`, ...lines].join('\n');
}
