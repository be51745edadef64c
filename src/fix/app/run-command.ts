import type { Children } from '../../system/children.ts';
import type { Redact } from '../../system/redactor.ts';
import { cut, duration, printable } from '../../system/text.ts';
import { abortable, within } from '../../system/waiting.ts';

export interface CommandContext {
  cwd: string;
  env: Record<string, string | undefined>;
  timeout: number;
  children: Children;
  redact: Redact;
  signal: AbortSignal;
}

const KEPT_CHARACTERS = 200_000;
const SHOWN = { lines: 60, ofLine: 300 };
/** How long the pipes may stay open after the command has ended. */
const LINGER = 500;

/** Runs a command in a shell. Gives how it failed, with the end of its output, or nothing if it passed. */
export async function runCommand(command: string, context: CommandContext): Promise<string | undefined> {
  const { cwd, env, timeout, children, redact, signal } = context;
  await using child = await children.spawn(command, [], { shell: true, cwd, env, input: '' });
  let output = '';
  const reading = [child.stdout, child.stderr].map(async (stream) => {
    for await (const text of stream.setEncoding('utf8')) output = (output + text).slice(-KEPT_CHARACTERS);
  });
  const drained = Promise.allSettled(reading);
  const exit = await abortable(within(timeout, child.exited), signal);
  if (exit?.code === 0) return undefined;

  await within(LINGER, drained);
  const how = exit ? `ended with ${exit.description}` : `did not end within ${duration(timeout)} (fix.commandTimeout)`;
  const lines = printable(redact(output))
    .split('\n')
    .filter((line) => line.trim())
    .slice(-SHOWN.lines)
    .map((line) => cut(line, SHOWN.ofLine));
  return [`\`${redact(command)}\` ${how}.`, ...lines].join('\n');
}
