// Plays fill, select, check and drag on widget libraries from npm. ONLY=<text> runs the cases with that in their name.
import { cpSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { widgetApp } from '../../rig/widgets/widget-app.ts';
import { show, timed } from '../measure.ts';
import { CASES } from './cases.ts';

const CACHE = join(tmpdir(), 'claude-runner-widgets');

export async function widgets() {
  cpSync(join(import.meta.dir, 'pages'), CACHE, { recursive: true });
  await execa(process.execPath, ['install', '--silent'], { cwd: CACHE });
  await using app = widgetApp(CACHE);
  const cases = Object.entries(CASES).filter(([name]) => new RegExp(process.env.ONLY ?? '').test(name));
  let passed = 0;
  for (const [name, [page, steps, state]] of cases) {
    const { ms, value } = await timed(() => app.play(page, steps).catch((error) => `${error.errors ?? error}`));
    const isRight = typeof value === 'object' && Bun.deepMatch(state, value);
    show(name, isRight ? `${(ms / 1000).toFixed(1)} s` : (JSON.stringify(value) ?? 'nothing was saved'));
    passed += Number(isRight);
  }
  show('cases in which the library got the value', `${passed} of ${cases.length}`, ['all', passed === cases.length]);
}
