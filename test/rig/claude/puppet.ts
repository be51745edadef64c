import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { shellQuote, writeLauncher } from './launcher.ts';
import type { Order } from './puppet-claude.ts';
import type { Spawn } from './spawn.ts';

export { audits, events } from './stream-events.ts';

/** The process exits with 0 when its handler returns. */
export type Handler = (spawn: Spawn, index: number) => unknown;

const loggedIn: Handler = (spawn) => spawn.print({ loggedIn: true, authMethod: 'claude.ai' });
const currentVersion: Handler = (spawn) => spawn.print('2.1.358 (Claude Code)\n');

export const loggedOut: Handler = async (spawn) => {
  await spawn.print({ loggedIn: false, authMethod: 'none' });
  await spawn.exit(1);
};

/**
 * Writes a `claude` into `folder` that does what `handler` tells it. `auth status` and `--version` are listed in
 * `probes`, all else in `spawns`. Disposing ends what is still alive, and throws if a handler did.
 */
export function startPuppet(
  folder: string,
  handler: Handler,
  { authStatus = loggedIn, version = currentVersion }: { authStatus?: Handler; version?: Handler } = {},
) {
  const spawns: Spawn[] = [];
  const probes: Spawn[] = [];
  const sockets = new Set<Socket>();
  const failures: unknown[] = [];
  const expected = new Map<string, (grandchild: Spawn) => void>();

  function play(spawn: Spawn): unknown {
    if (spawn.args.at(-2) === 'auth') return authStatus(spawn, probes.push(spawn) - 1);
    if (spawn.args.includes('--version')) return version(spawn, probes.push(spawn) - 1);
    return handler(spawn, spawns.push(spawn) - 1);
  }

  const server = createServer({ noDelay: true }, async (socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket));
    const spawn = await meet(socket, expected);
    const parent = expected.get(spawn.args[0] ?? '');
    if (parent) return parent(spawn);
    try {
      await play(spawn);
      await spawn.exit(0);
    } catch (error) {
      failures.push(error);
      await spawn.printError(`The puppet's handler threw: ${error}\n`);
      await spawn.exit(70);
    }
  });

  const { port } = server.listen(0, '127.0.0.1').address() as AddressInfo;
  const commandLine = [process.execPath, '--no-env-file', join(import.meta.dir, 'puppet-claude.ts'), String(port)];
  return {
    command: writeLauncher(folder, commandLine.map(shellQuote)),
    spawns,
    probes,
    async [Symbol.asyncDispose]() {
      for (const socket of sockets) socket.destroy();
      await once(server.close(), 'close');
      if (failures.length > 0) throw failures[0];
    },
  };
}

async function meet(socket: Socket, expected: Map<string, (grandchild: Spawn) => void>): Promise<Spawn> {
  // A killed puppet resets its connection; `gone` tells of that.
  socket.on('error', () => {});
  const gone = new Promise<void>((resolve) => socket.once('close', () => resolve()));
  const lines = createInterface({ input: socket }).on('error', () => {});
  const greeting = await new Promise<string>((resolve) => lines.once('line', resolve));

  const unanswered: (() => void)[] = [];
  lines.on('line', () => unanswered.shift()?.());
  function send(order: Order): Promise<void> {
    if (socket.writable) socket.write(`${JSON.stringify(order)}\n`);
    return Promise.race([gone, new Promise<void>((resolve) => unanswered.push(resolve))]);
  }

  return {
    ...JSON.parse(greeting),
    print(...events) {
      const texts = events.map((event) => (typeof event === 'string' ? event : `${JSON.stringify(event)}\n`));
      return send({ kind: 'write', stream: 'stdout', text: texts.join('') });
    },
    printError: (text) => send({ kind: 'write', stream: 'stderr', text }),
    async grandchild({ detached = false } = {}) {
      const name = crypto.randomUUID();
      const started = new Promise<Spawn>((resolve) => expected.set(name, resolve));
      await send({ kind: 'grandchild', name, detached });
      return started;
    },
    ignoreSignals: () => send({ kind: 'ignore-signals' }),
    async exit(how) {
      await send(typeof how === 'number' ? { kind: 'exit', code: how } : { kind: 'signal', signal: how });
      await gone;
    },
    hang: () => gone,
  } satisfies Spawn;
}
