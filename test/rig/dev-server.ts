// A dev server to be killed. It notes each start in `server-pids`, in its working folder.
import { appendFileSync } from 'node:fs';
import { html } from './app.ts';

const { PORT, DELAY = '0', NOISE = '0' } = process.env;

function listen(port: number) {
  try {
    Bun.serve({ hostname: '127.0.0.1', port, fetch: respond, reusePort: false });
  } catch {
    console.log(`Port ${port} is in use, trying another one...`);
    listen(0);
  }
}

async function respond({ url }: Request) {
  const { pathname } = new URL(url);
  if (pathname === '/deadly') process.exit(1);
  process.stdout.write(`${'compiling '.repeat(10)}\n`.repeat(Number(NOISE) / 100));
  await Bun.sleep(Number(DELAY));
  return html('<h1>Hello</h1>');
}

appendFileSync('server-pids', `${process.pid}\n`);
listen(Number(PORT));
