import { expect, test } from 'bun:test';
import { symlinkSync } from 'node:fs';
import { readArtifact } from '../../src/state/artifacts.ts';
import { stateFolder } from '../../src/state/folder.ts';
import { Journal, readSweep } from '../../src/state/journal.ts';
import { journalOf, passed } from '../report/flow-journal.ts';
import { Project } from '../rig/project.ts';

test('a result that is stored after a crash left half a line is not lost', async () => {
  await using project = new Project();
  const [started, planned, running, finished] = journalOf({ '/': passed() });
  const lines = [started, planned, running].map((event) => `${JSON.stringify(event)}\n`);
  project.write('events.jsonl', `${lines.join('')}{"type":"job-fini`);

  using journal = new Journal(project.path('events.jsonl'));
  journal.append(finished);
  expect(readSweep(project.path('events.jsonl'), expect.unreachable).counts.passed).toBe(1);
});

test('an attachment that is a link is not read, so no other file gets into a report', async () => {
  await using project = new Project();
  project.write('notes.txt', 'Private');
  project.write('.runner/artifacts/k00000000-evidence.txt', 'Evidence');
  symlinkSync(project.path('notes.txt'), project.path('.runner/artifacts/k00000001-evidence.txt'));

  const read = (attempt) => readArtifact(stateFolder(project.path('.runner')), `artifacts/${attempt}-evidence.txt`);
  expect([read('k00000000')?.toString(), read('k00000001')]).toEqual(['Evidence', undefined]);
});
