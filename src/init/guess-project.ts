import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { devScriptCommand, isLocal } from '../config/dev-command.ts';

const USUAL_PORTS: [RegExp, number][] = [
  [/\bastro\b/, 4321],
  [/\bvite\b/, 5173],
  [/\bng serve\b/, 4200],
];

/** Where the project's dev server most likely listens. */
export function likelyUrl(projectDir: string): string {
  const manifest = join(projectDir, 'package.json');
  const script = existsSync(manifest) ? /"dev"\s*:\s*"(.*)"/.exec(readFileSync(manifest, 'utf8'))?.[1] : undefined;
  if (!script && existsSync(join(projectDir, 'manage.py'))) return 'http://127.0.0.1:8000';
  const given = /(?:--port|-p|PORT)[= ](\d+)/.exec(script ?? '')?.[1];
  return `http://localhost:${given ?? USUAL_PORTS.find(([tool]) => tool.test(script ?? ''))?.[1] ?? 3000}`;
}

export function likelyDevCommand(projectDir: string, appUrl: string): string | undefined {
  if (!isLocal(appUrl)) return undefined;
  if (!existsSync(join(projectDir, 'manage.py'))) return devScriptCommand(projectDir);
  // Beside manage.py, a `dev` script builds the assets.
  const bin = process.platform === 'win32' ? 'Scripts\\python.exe' : 'bin/python';
  const own = ['.venv', 'venv']
    .map((folder) => join(folder, bin))
    .find((python) => existsSync(join(projectDir, python)));
  return `${own ?? (Bun.which('python3') ? 'python3' : 'python')} manage.py runserver ${new URL(appUrl).port || 8000}`;
}
