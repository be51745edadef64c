import { expect, test } from 'bun:test';
import { mkdirSync, symlinkSync } from 'node:fs';
import { writeFolder } from '../../src/export/write-folder.ts';
import { Project } from '../rig/project.ts';

const write = (project, files, force) => writeFolder(project.path('out'), new Map(Object.entries(files)), force);

test('a second export renews and removes its own files, and keeps what the user has added or edited', async () => {
  await using project = new Project();
  write(project, { 'a.ts': '1\n', 'b.ts': '1', 'tests/gone.ts': '1', 'tests/edited.ts': '1' });
  const own = { 'a.ts': '1\r\n', 'b.ts': 'mine', 'tests/edited.ts': 'mine', 'tests/new.ts': 'mine' };
  for (const [path, content] of Object.entries(own)) project.write(`out/${path}`, content);

  expect(write(project, { 'a.ts': '2', 'b.ts': '1' })).toEqual({
    kept: ['b.ts', 'tests/edited.ts'],
    removed: ['tests/gone.ts'],
  });
  expect(Object.keys(own).map((path) => project.read(`out/${path}`))).toEqual(['2', 'mine', 'mine', 'mine']);
});

test('a file of the user that is in the way stops the export before it writes, unless it is forced', async () => {
  await using project = new Project();
  write(project, { 'edited.ts': '1' });
  for (const path of ['edited.ts', 'package.json']) project.write(`out/${path}`, 'mine');
  const files = { 'new.ts': '2', 'edited.ts': '2', 'package.json': '2' };

  expect(() => write(project, files)).toThrow(/edited\.ts.*package\.json.*--force/);
  expect([project.has('out/new.ts'), project.read('out/edited.ts')]).toEqual([false, 'mine']);
  write(project, files, true);
  expect(project.read('out/package.json')).toBe('2');
});

test('nothing outside the folder is written or removed', async () => {
  await using project = new Project();
  write(project, { 'a.ts': 'same' });
  project.write('outside/a.ts', 'same');
  project.write('out/.exported.json', project.read('out/.exported.json').replace('a.ts', '../outside/a.ts'));
  write(project, {});
  symlinkSync(project.path('outside'), project.path('out/tests'));

  expect(() => write(project, { 'tests/a.ts': 'new' }, true)).toThrow('is a link');
  expect(project.read('outside/a.ts')).toBe('same');
});

test('a file in place of a folder, or a folder in place of a file, is named', async () => {
  await using project = new Project();
  project.write('out/tests', 'mine');
  mkdirSync(project.path('out/README.md'));

  expect(() => write(project, { 'tests/a.ts': '' }, true)).toThrow('tests is not a folder');
  expect(() => writeFolder(project.path('out/tests/deeper'), new Map())).toThrow('tests is not a folder');
  expect(() => write(project, { 'README.md': '' }, true)).toThrow('README.md is not a file');
});
