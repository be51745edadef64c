import type { Child } from '../system/children.ts';
import type { Redact } from '../system/redactor.ts';
import { cut, duration, printable } from '../system/text.ts';
import { abortable, within } from '../system/waiting.ts';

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
}

const NOT_FOUND_EXIT_CODE = 127;
/** What npm, yarn, pnpm and Bun print about a script or program that does not exist. */
const NO_SUCH_SCRIPT =
  /failed with exit code 127|missing script|script not found|couldn't find a script|command ".{1,200}" not found/i;
const KEPT_CHARACTERS = 200_000;
const SHOWN = { lines: 60, lineLength: 300 };
/** Milliseconds to wait for a command's remaining output after the command has ended. */
const LINGER = 500;

/** Waits for a command to exit. Returns undefined if it succeeded. */
export async function failureOf(
  child: Child,
  timeout: number,
  signal: AbortSignal,
): Promise<CommandFailure | undefined> {
  let output = '';
  const reading = [child.stdout, child.stderr].map(async (stream) => {
    for await (const text of stream.setEncoding('utf8')) output = (output + text).slice(-KEPT_CHARACTERS);
  });
  const drained = Promise.allSettled(reading);
  const exit = await abortable(within(timeout, child.exited), signal);
  if (exit?.code === 0) return undefined;

  await within(LINGER, drained);
  const how = exit ? `ended with ${exit.description}` : `did not end within ${duration(timeout)} (fix.commandTimeout)`;
  return { how, output, isUnknown: exit?.code === NOT_FOUND_EXIT_CODE || NO_SUCH_SCRIPT.test(output) };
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
