// The puppet's own process: it reports how it was started, then follows orders until the test hangs up.
import { connect } from 'node:net';
import { createInterface } from 'node:readline';

export type Order =
  | { kind: 'write'; stream: 'stdout' | 'stderr'; text: string }
  | { kind: 'grandchild'; name: string; detached: boolean }
  | { kind: 'ignore-signals' }
  | { kind: 'exit'; code: number }
  | { kind: 'signal'; signal: NodeJS.Signals };

const [port = '', ...args] = process.argv.slice(2);
const prints = args.includes('-p') || args.includes('--print');
const prompt = prints ? await Bun.stdin.text() : '';
// Its runner was killed before it wrote the task.
if (prints && !prompt) process.exit(1);
const socket = connect({ port: Number(port), host: '127.0.0.1', noDelay: true });
socket.on('error', () => process.exit(1));
socket.write(`${JSON.stringify({ args, prompt, env: process.env, cwd: process.cwd(), pid: process.pid })}\n`);

// An orphan's reader is gone, and the orphan has to outlive that.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

for await (const line of createInterface({ input: socket })) {
  await follow(JSON.parse(line));
  socket.write('followed\n');
}
process.exit(1);

async function follow(order: Order): Promise<unknown> {
  switch (order.kind) {
    case 'write':
      return new Promise((resolve) => process[order.stream].write(order.text, resolve));
    case 'grandchild':
      return Bun.spawn([process.execPath, '--no-env-file', import.meta.path, port, order.name], {
        stdio: ['ignore', 'inherit', 'inherit'],
        detached: order.detached,
      });
    case 'ignore-signals':
      return process.on('SIGTERM', () => {}).on('SIGINT', () => {});
    case 'signal':
      return process.kill(process.pid, order.signal);
    case 'exit':
      return process.exit(order.code);
  }
}
