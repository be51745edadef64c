// Picks the operating system's sandbox, and tests it before anything relies on it.
import { mkdirSync, mkdtempDisposableSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runProgram } from '../system/run-program.ts';
import { cut, oneLine, shellQuote } from '../system/text.ts';
import { bubblewrap, LINUX_FOLDERS } from './bubblewrap.ts';
import type { Confine } from './policy.ts';
import { MACOS_FOLDERS, seatbelt } from './seatbelt.ts';

const isMac = process.platform === 'darwin';

export const confine: Confine = isMac ? seatbelt : bubblewrap;
/** The operating system's folders, which every sandboxed command may read. */
export const SYSTEM_FOLDERS = isMac ? MACOS_FOLDERS : LINUX_FOLDERS;

const NEEDS_NAMESPACES =
  'bubblewrap needs user namespaces. On Ubuntu 24.04 or later, run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0. ' +
  'In a container, allow them in its seccomp and AppArmor profiles.';

/** Explains why the sandbox is not available on this machine, and how to get it. Undefined if it works. */
export async function whyNoSandbox(): Promise<string | undefined> {
  if (process.platform === 'win32')
    return 'Windows has no sandbox that the runner can use. Run it in WSL 2, with bubblewrap.';
  if (!isMac && !Bun.which('bwrap'))
    return 'The sandbox needs bubblewrap. Install it, such as with: sudo apt install bubblewrap.';
  const failure = await selfTest();
  return failure && `The sandbox does not work here (${failure}). ${isMac ? '' : NEEDS_NAMESPACES}`.trim();
}

/**
 * Checks that a program runs in the sandbox, and can reach neither a forbidden file nor a forbidden server. Returns the
 * error, if any.
 */
async function selfTest(): Promise<string | undefined> {
  using scratch = mkdtempDisposableSync(join(realpathSync(tmpdir()), 'sandbox-'));
  const [own, secret] = [join(scratch.path, 'own'), join(scratch.path, 'secret')];
  mkdirSync(own);
  writeFileSync(secret, '');
  using server = Bun.listen({ hostname: '127.0.0.1', port: 0, socket: { data() {} } });
  const script = `
    const attempts = [
      () => fs.readFileSync(${JSON.stringify(secret)}),
      () => Bun.connect({ hostname: '127.0.0.1', port: ${server.port}, socket: { data() {} } }),
    ];
    const results = await Promise.allSettled(attempts.map((attempt) => Promise.try(attempt)));
    if (results.some(({ status }) => status === 'fulfilled')) throw 'a command reached a forbidden file or server';`;
  const policy = { read: [process.execPath], write: [], readOnly: [], hide: [], connect: [], listen: [] };
  await using confined = await confine(`${shellQuote(process.execPath)} -e ${shellQuote(script)}`, '/', policy, own);
  const { failed, error } = await runProgram(confined.file, confined.args, { timeout: 30_000, env: {} });
  return failed ? cut(oneLine(error), 200) : undefined;
}
