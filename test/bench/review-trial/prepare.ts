// Makes a git repository of the trial's app on `main`. With a number, it is on the branch `change`, which has that change.
import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { $ } from 'bun';

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

const [folder, number] = process.argv.slice(2);
if (!folder) refuse('Usage: bun prepare.ts <folder> [number]');
if (existsSync(folder) && readdirSync(folder).length > 0) refuse(`${folder} is not empty.`);
const changes = join(import.meta.dir, 'changes');
const patch = readdirSync(changes).find((name) => name.startsWith(`${number}-`));
if (number && !patch) refuse(`There is no change ${number} in ${changes}.`);

// The last change is to another app, which has payments and `resetData`.
const isBank = number === '8';
cpSync(join(import.meta.dir, isBank ? 'bank' : 'app'), folder, { recursive: true });
const settings = ['user.name=Help desk team', 'user.email=team@example.test', 'commit.gpgsign=false'];
const git = (...args: string[]) => $`git -C ${folder} ${settings.flatMap((s) => ['-c', s])} ${args}`.quiet();
await git('init', '-b', 'main');
await git('add', '.');
await git('commit', '-m', isBank ? 'Add the club accounts' : 'Add the help desk');
if (patch) {
  await git('switch', '-c', 'change');
  await git('am', join(changes, patch));
}
