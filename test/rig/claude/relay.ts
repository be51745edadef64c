// Lets a model that has only a shell stand in for claude, so that the prompts can be judged.
//
//   claude.command:  a script that runs `bun relay.ts <folder> claude "$@"`
//   the model:       bun relay.ts <folder> task | <tool> '<json>' | end
//
// `<folder>/calls.jsonl` gets each call, with the bytes that it sent and got.
import { appendFileSync, copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connectToRunner, serverIn } from './runner-tools.ts';
import { events } from './stream-events.ts';

const [folder, command, ...args] = process.argv.slice(2);
const taskFile = join(folder, 'task.json');
const takenFile = join(folder, 'taken.json');
const log = (entry) => appendFileSync(join(folder, 'calls.jsonl'), `${JSON.stringify(entry)}\n`);

if (command === 'claude') await handOverTask();
else if (command === 'task') await printTask();
else if (command === 'end') endTask();
else await callTool();

async function handOverTask() {
  const system = readFileSync(args[args.indexOf('--append-system-prompt-file') + 1], 'utf8');
  mkdirSync(folder, { recursive: true });
  writeFileSync(taskFile, JSON.stringify({ system, prompt: await Bun.stdin.text(), server: serverIn(args) }));
  process.on('SIGTERM', () => rmSync(taskFile, { force: true }));
  console.log(JSON.stringify(events.init({ mcp_servers: [{ name: 'runner', status: 'connected' }] })));
  while (existsSync(taskFile)) await Bun.sleep(200);
  console.log(JSON.stringify(events.result({ total_cost_usd: 0 })));
}

async function printTask() {
  for (let waited = 0; !existsSync(taskFile); waited++) {
    if (waited > 500 || existsSync(join(folder, 'closed'))) return console.log('There is no task.');
    await Bun.sleep(1000);
  }
  copyFileSync(taskFile, takenFile);
  const { system, prompt, server } = JSON.parse(readFileSync(takenFile, 'utf8'));
  await using runner = await connectToRunner(server);
  const tools = (await runner.list()).map(
    ({ name, description, inputSchema }) => `${name}: ${description}\n  ${JSON.stringify(inputSchema.properties)}`,
  );
  log({ task: prompt.split('\n')[0], gotBytes: Buffer.byteLength(system + prompt), got: prompt });
  console.log(`=== SYSTEM PROMPT\n${system}\n=== TOOLS\n${tools.join('\n')}\n\n=== TASK\n${prompt}`);
}

// The runner does not wait long for a model that is done, so the next task may be there already.
function endTask() {
  if (existsSync(taskFile) && readFileSync(taskFile).equals(readFileSync(takenFile))) rmSync(taskFile);
}

async function callTool() {
  const sent = args[0] === '-' ? await Bun.stdin.text() : (args[0] ?? '{}');
  await using runner = await connectToRunner(JSON.parse(readFileSync(takenFile, 'utf8')).server);
  const { text, image } = await runner.call(command, JSON.parse(sent));
  log({ tool: command, sentBytes: Buffer.byteLength(sent), gotBytes: Buffer.byteLength(text), sent, got: text });
  console.log(text);
  if (!image) return;
  const file = join(folder, `image-${Date.now()}.jpg`);
  writeFileSync(file, Buffer.from(image, 'base64'));
  console.log(`[The answer has an image. View it: ${file}]`);
}
