// A fix with one item of each outcome, as the engine would store it.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fixSchema } from '../../src/results/fix.ts';
import { FORMAT_VERSIONS } from '../../src/results/formats.ts';
import { NO_USAGE } from '../../src/results/job.ts';
import { fixFolder } from '../../src/state/folder.ts';

export const PIXEL = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);

export const diffOf = (file, ...lines) =>
  `diff --git a/${file} b/${file}\nindex 3b18e51..a042389 100644\n--- a/${file}\n+++ b/${file}\n@@ -12,4 +12,4 @@\n${lines.join('\n')}\n`;

const usage = (costUsd) => ({ costUsd, turns: 9, inputTokens: 40_000, outputTokens: 2000 });
const image = (name) => ({ name, contentType: 'image/png', path: `artifacts/k00000001-${name}.png` });
const TRANSCRIPT = {
  name: 'transcript',
  contentType: 'application/x-ndjson',
  path: 'artifacts/k00000002-transcript.jsonl',
};

export const itemOf = (fields) => ({ kind: 'finding', routes: [], tries: [], flags: [], usage: NO_USAGE, ...fields });

export function sampleFix(fields = {}) {
  const total = '  const total = order.lines.reduce(addPrice, 0);';
  const items = [
    itemOf({
      id: 'a1b2c3d4',
      title: "Uncaught TypeError: Cannot read properties of undefined (reading 'reduce')",
      routes: ['/orders/17', '/orders/18'],
      status: 'fixed',
      commit: 'c0ffee1'.padEnd(40, '0'),
      tries: [
        {
          subject: 'Remove the total from the order page',
          diff: diffOf('app/orders/page.tsx', `-${total}`),
          refusals: ['/orders/17 has lost the heading "Total".', 'npm test failed.'],
          transcript: TRANSCRIPT,
        },
        {
          subject: 'Give an order with no lines a total of zero',
          explanation: 'The API leaves out `lines` for an empty order.',
          diff: diffOf(
            'app/orders/page.tsx',
            ' export function Order({ order }) {',
            `-${total}`,
            '+  const total = (order.lines ?? []).reduce(addPrice, 0);',
            '   return <Total amount={total} />;',
          ),
          refusals: [],
        },
      ],
      before: image('before'),
      after: image('after'),
      usage: usage(0.41),
    }),
    itemOf({
      id: 'b2c3d4e5',
      title: 'The page is blank',
      routes: ['/orders/17'],
      status: 'fixed',
      commit: 'c0ffee1'.padEnd(40, '0'),
    }),
    itemOf({
      kind: 'issue',
      id: '12',
      title: 'Export the orders as CSV',
      status: 'fixed',
      commit: 'decade2'.padEnd(40, '0'),
      flags: ['It adds an empty catch in lib/export.ts.'],
      tries: [
        {
          subject: 'Add an export of the orders',
          diff:
            diffOf('lib/export.ts', '+try { await save(csv); } catch {}') + diffOf('db/orders.sql', '--- no export'),
          refusals: [],
        },
      ],
      usage: usage(1.2),
    }),
    itemOf({
      id: 'c3d4e5f6',
      title: 'GET /api/team answered 500',
      routes: ['/team'],
      status: 'not-fixed',
      reason: 'Its only try was refused.',
      tries: [{ subject: 'Fix the team API', diff: '', refusals: ['No file was changed.'] }],
      usage: usage(0.09),
    }),
    itemOf({
      id: 'd4e5f6a7',
      title: 'console.error: Hydration failed',
      routes: ['/cart'],
      status: 'not-reproduced',
      reason: 'It does not show in the worktree.',
    }),
  ];
  return fixSchema.parse({
    version: FORMAT_VERSIONS.fix,
    request: 'all',
    owner: 'an-owner-that-is-gone',
    appName: 'Shop',
    state: 'finished',
    startedAt: '2025-03-01T01:00:00.000Z',
    updatedAt: '2025-03-01T01:40:00.000Z',
    base: { commit: 'ba5eba1'.padEnd(40, '0'), branch: 'main' },
    branch: 'claude-runner/fix-0301',
    head: 'decade2'.padEnd(40, '0'),
    notes: ['Your uncommitted changes were left out.'],
    items,
    ...fields,
  });
}

export function writeAttachments(stateDir, { before = PIXEL, after = PIXEL } = {}) {
  const { dir, artifacts } = fixFolder(stateDir);
  mkdirSync(artifacts, { recursive: true });
  writeFileSync(join(dir, image('before').path), before);
  writeFileSync(join(dir, image('after').path), after);
  writeFileSync(join(dir, TRANSCRIPT.path), `${JSON.stringify({ kind: 'says', text: 'The total is not needed.' })}\n`);
}
