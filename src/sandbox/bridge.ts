// The first process in a Linux sandbox, which has its own network. It forwards the allowed ports to the runner's Unix
// sockets, and then starts the command.
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { listen, open, relay } from './relay.ts';

export interface BridgePlan {
  command: string;
  cwd: string;
  /** Each host and port that the sandboxed command may connect to, with the Unix socket (`path`) that forwards it. */
  outbound: { host: string; port: number; path: string }[];
  /** Each port that the sandboxed command listens on, with the Unix socket (`path`) that brings in connections. */
  inbound: { port: number; path: string }[];
}

const { command, cwd, outbound, inbound }: BridgePlan = JSON.parse(`${process.argv[2]}`);

for (const { host, port, path } of outbound) {
  await listen({ host, port }, (socket) => relay(socket, open({ path }))).catch((error: unknown) => {
    // Ignore a failure to listen on ::1, since the machine may not have IPv6.
    if (host !== '::1') throw error;
  });
}
for (const { port, path } of inbound) void offerConnections(port, path).catch(() => {});

const code = await Bun.spawn(['/bin/sh', '-c', command], { cwd, stdio: ['inherit', 'inherit', 'inherit'] }).exited;
// A start command can exit with 0 and leave its server in the background. Exiting here would kill that server.
if (code !== 0 || inbound.length === 0) process.exit(code);

/**
 * Keeps one idle connection open to the runner, which sends a byte on it when a client arrives. The runner must never
 * connect to a socket inside the sandbox, because the command could replace it with a link to any other socket.
 */
async function offerConnections(port: number, path: string): Promise<void> {
  while (true) {
    const spare = await open({ path });
    await once(spare, 'readable');
    if (spare.read(1) === null) return;
    void relay(spare, openLocal(port));
  }
}

function openLocal(port: number): Promise<Socket> {
  return open({ host: '127.0.0.1', port }).catch(() => open({ host: '::1', port }));
}
