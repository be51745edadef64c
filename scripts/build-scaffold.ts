// Writes extension-scaffold/runner.js, the scaffold's copy of the page script. A test fails if it is out of date.
import { join } from 'node:path';

const ROOT = join(import.meta.dir, '..');
const HEADER = `// Lets claude-runner audit a page with one short call. It is built from the runner's own page script: do not edit it.
`;

export async function scaffoldScript(): Promise<string> {
  const entrypoints = [join(ROOT, 'src/drivers/panel/scaffold-entry.ts')];
  const { outputs } = await Bun.build({ entrypoints, format: 'iife' });
  // The bundler's comments name paths, which depend on the working directory.
  const code = `${await outputs[0]?.text()}`.replace(/^ *\/\/.*\n/gm, '');
  const version = new Bun.CryptoHasher('sha256').update(code).digest('hex').slice(0, 6);
  return HEADER + code.replace('auditRoute_VERSION', `auditRoute_${version}`);
}

if (import.meta.main) await Bun.write(join(ROOT, 'extension-scaffold/runner.js'), await scaffoldScript());
