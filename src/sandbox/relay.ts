// Passes bytes between sockets. It also runs inside the sandbox, where it can import only Node's own modules.
import { connect, createServer, type ListenOptions, type Socket } from 'node:net';

/** Starts a server. Disposing of the result closes the server and all its connections. */
export async function listen(where: ListenOptions, onConnection: (socket: Socket) => void): Promise<Disposable> {
  const sockets = new Set<Socket>();
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
    sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
    onConnection(socket);
  });
  await new Promise<void>((resolve, reject) => server.once('error', reject).listen(where, resolve));
  return {
    [Symbol.dispose]() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

export function open(where: { path: string } | { host: string; port: number }): Promise<Socket> {
  return new Promise((resolve, reject) => {
    const socket = connect({ ...where, allowHalfOpen: true, noDelay: true }, () => resolve(socket));
    socket.on('error', reject);
  });
}

/** Pipes `one` to and from a connection that is being opened. Closes `one` if the other fails to open. */
export async function relay(one: Socket, opening: Promise<Socket>): Promise<void> {
  const other = await opening.catch(() => undefined);
  if (!other || one.destroyed) {
    one.destroy();
    other?.destroy();
    return;
  }
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as const)
    from.on('close', () => to.destroySoon()).pipe(to);
}
