// The host side of `bridge.ts`. Each allowed connection into or out of the Linux sandbox goes through a Unix socket.
import { isIP, type Socket } from 'node:net';
import { join } from 'node:path';
import { SetupError } from '../system/errors.ts';
import type { BridgePlan } from './bridge.ts';
import { isOnLoopback, type Policy } from './policy.ts';
import { listen, open, relay } from './relay.ts';

export interface BridgedPorts extends Pick<BridgePlan, 'inbound' | 'outbound'>, Disposable {
  /**
   * The content of the sandbox's /etc/hosts. It maps each allowed host to a loopback address, so clients need no proxy
   * setting.
   */
  hosts: string;
}

export async function bridgePorts({ connect, listen: ports }: Policy, folder: string): Promise<BridgedPorts> {
  using stack = new DisposableStack();
  const names = [...new Set(connect.map(({ host }) => host))].filter(
    (host) => !isOnLoopback({ host }) && !isIP(withoutBrackets(host)),
  );
  const aliasOf = (name: string): string => `127.0.1.${names.indexOf(name) + 1}`;

  const outbound: BridgePlan['outbound'] = [];
  for (const [index, { host, port }] of connect.entries()) {
    const path = join(folder, `out-${index}`);
    stack.use(await listen({ path }, (socket) => relay(socket, open({ host: withoutBrackets(host), port }))));
    const inside = isOnLoopback({ host }) ? ['127.0.0.1', '::1'] : names.includes(host) ? [aliasOf(host)] : [];
    const isTaken = (address: string): boolean => outbound.some((one) => one.host === address && one.port === port);
    outbound.push(...inside.filter((address) => !isTaken(address)).map((address) => ({ host: address, port, path })));
  }

  const inbound = ports.map((port) => ({ port, path: join(folder, `in-${port}`) }));
  for (const { port, path } of inbound) {
    const clients: Socket[] = [];
    const spares: Socket[] = [];
    const pair = (queue: Socket[]) => (socket: Socket) => {
      queue.push(socket);
      const [client, spare] = [clients[0], spares[0]];
      if (!client || !spare) return;
      clients.shift();
      spares.shift();
      spare.write('\n');
      void relay(client, Promise.resolve(spare));
    };
    stack.use(await listen({ path }, pair(spares)));
    const taken = (): never => {
      throw new SetupError(
        `Another program has taken port ${port}, which the copy of the app needs. Run the command again.`,
      );
    };
    stack.use(await listen({ host: '127.0.0.1', port }, pair(clients)).catch(taken));
    // Also listen on IPv6, but ignore a failure, since the machine may not have IPv6.
    stack.use(await listen({ host: '::1', port }, pair(clients)).catch(() => undefined));
  }

  const lines = ['127.0.0.1 localhost', '::1 localhost', ...names.map((name) => `${aliasOf(name)} ${name}`)];
  return Object.assign(stack.move(), { inbound, outbound, hosts: `${lines.join('\n')}\n` });
}

function withoutBrackets(host: string): string {
  return host.replace(/^\[|\]$/g, '');
}
