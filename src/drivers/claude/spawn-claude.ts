import { createInterface } from 'node:readline';
import type { Config } from '../../config/resolve.ts';
import { duration, oneLine } from '../../results/wording.ts';
import type { StateFolder } from '../../state/folder.ts';
import type { Children } from '../../system/children.ts';
import { abortable, within } from '../../system/waiting.ts';
import { claudeArgs, claudeEnv, claudeTimeout } from './invocation.ts';
import { parseClaudeEvent } from './stream.ts';
import type { Transcript } from './transcript.ts';

export interface Exit {
  /** How it went wrong, such as `ended with exit code 1`; undefined if it ended well. */
  mishap?: string;
  stderr: string;
}

export interface Spawner {
  config: Config;
  state: StateFolder;
  children: Children;
}

/** How long claude may linger after its result, and its pipes after it. */
const LINGER = 2000;

/** Runs claude once, feeding the transcript as events come. Whatever it has started is gone when this returns. */
export async function spawnClaude(
  { config, state, children }: Spawner,
  prompt: string,
  transcript: Transcript,
  signal: AbortSignal,
): Promise<Exit> {
  const options = { cwd: state.dir, env: claudeEnv(config), input: prompt };
  await using child = await children.spawn(config.claude.command, claudeArgs(config, state), options);

  let stderr = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(-2000)));
  const enough = Promise.withResolvers<{ code: number; description?: string }>();
  const lines = createInterface({ input: child.stdout });
  const drained = new Promise((resolve) => lines.once('close', resolve));
  lines.on('line', (line) => {
    const event = parseClaudeEvent(line);
    if (event) transcript.hear(event);
    if (transcript.lacksBrowser) enough.resolve({ code: 0 });
    if (event?.type === 'result') setTimeout(enough.resolve, LINGER, { code: 0 }).unref();
  });

  try {
    const timeout = claudeTimeout(config);
    const exit = await abortable(within(timeout, Promise.race([child.exited, enough.promise])), signal);
    if (exit?.description) await within(LINGER, drained);
    const mishap = exit ? `ended with ${exit.description}` : `hung, and was ended after ${duration(timeout)}`;
    return { mishap: exit?.code === 0 ? undefined : mishap, stderr: oneLine(stderr) };
  } catch (error) {
    // The transcript still holds what the attempt has cost.
    if (signal.aborted) return { mishap: 'was interrupted', stderr: '' };
    throw error;
  } finally {
    lines.close();
  }
}
