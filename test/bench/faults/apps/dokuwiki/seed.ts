// Writes the seed in DokuWiki's own file formats, because its commands cannot date a change in the past.
import { appendFile, mkdir, readFile, rm, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { accessRules, pages, users } from './content.ts';

const FIRST_CHANGE = Date.parse('2024-01-08T15:12:00Z') / 1000;
const HOUR = 3600;

const SETTINGS = `<?php
$conf['title'] = 'Lakeside Handbook';
$conf['useacl'] = 1;
$conf['superuser'] = '@admin';
$conf['subscribers'] = 1;
$conf['youarehere'] = 1;
$conf['recent_days'] = 36500;
`;
// Settings that the configuration page must not change. Registration and new passwords would need mail.
const PROTECTED_SETTINGS = `<?php
$conf['savedir'] = DOKU_INC . 'data';
$conf['disableactions'] = 'register,resendpwd';
$conf['updatecheck'] = 0;
$conf['dnslookups'] = 0;
$conf['compress'] = 0;
`;

interface Change {
  time: number;
  id: string;
  isNew: boolean;
  summary: string;
  growth: number;
}

export async function seed(wiki: string): Promise<void> {
  await writeSettings(join(wiki, 'conf'));
  const data = join(wiki, 'data');
  await rm(data, { recursive: true });
  for (const folder of ['cache', 'index', 'locks', 'log', 'tmp', 'media_attic']) {
    await mkdir(join(data, folder), { recursive: true });
  }
  await writePages(data);
  await writeMedia(data, join(wiki, 'lib/tpl/dokuwiki/images'));
  // With a fixed salt, a sign-in outlives a reset.
  await write(join(data, 'meta/_htcookiesalt'), 'benchmark'.repeat(8));
  await execa('php', ['bin/indexer.php', '--quiet'], { cwd: wiki, timeout: 120_000 });
}

async function writeSettings(conf: string): Promise<void> {
  const accounts = users.map(({ login, name, groups }) => {
    const hash = new Bun.CryptoHasher('md5').update(`${login}-pass-1`).digest('hex');
    return `${login}:${hash}:${name}:${login}@lakeside.test:${groups}\n`;
  });
  await write(join(conf, 'users.auth.php'), accounts.join(''));
  await write(join(conf, 'acl.auth.php'), accessRules.map((rule) => `${rule.join('\t')}\n`).join(''));
  await write(join(conf, 'local.php'), SETTINGS);
  await write(join(conf, 'local.protected.php'), PROTECTED_SETTINGS);
  await write(join(conf, 'mime.local.conf'), 'csv !text/csv\ntxt !text/plain\n');
}

async function writePages(data: string): Promise<void> {
  const all = pages().set('playground:playground', [{ text: '====== Playground ======\n', summary: 'created' }]);
  const changes: Change[] = [];
  for (const [number, [id, revisions]] of [...all].entries()) {
    const path = id.replaceAll(':', '/');
    let size = 0;
    for (const [version, { text, summary }] of revisions.entries()) {
      // Mixes the namespaces in the list of recent changes.
      const time = FIRST_CHANGE + ((number * 17) % 53) * 77 * HOUR + version * 151 * HOUR + number * 60;
      await write(join(data, `attic/${path}.${time}.txt.gz`), Bun.gzipSync(text), time);
      await write(join(data, `pages/${path}.txt`), text, time);
      changes.push({ time, id, summary, isNew: version === 0, growth: Buffer.byteLength(text) - size });
      size = Buffer.byteLength(text);
    }
  }
  await writeChangeLogs(join(data, 'meta'), '_dokuwiki.changes', changes);
}

async function writeMedia(data: string, images: string): Promise<void> {
  const files = {
    'brand:logo.png': await readFile(join(images, 'logo.png')),
    'brand:app_icon.png': await readFile(join(images, 'apple-touch-icon.png')),
    'price_list.csv': `coffee,grams,price\n${'House blend,250,9.50\n'.repeat(70)}`,
    'bag_label.png': await readFile(join(images, 'apple-touch-icon.png')),
    'opening_hours.txt': 'Monday to Saturday, 7:00 to 18:00\n',
    'cafe:rota.csv': 'day,opens,closes\nMonday,Ana,Ben\n',
    'internal:contracts.csv': 'supplier,ends\nFinca Alta,2025-06-30\n',
    'people:salaries.csv': 'band,from,to\nA,38000,46000\n',
  };
  const changes: Change[] = [];
  for (const [number, [id, content]] of Object.entries(files).entries()) {
    const time = FIRST_CHANGE + (number + 1) * 533 * HOUR + 1800;
    await write(join(data, 'media', id.replaceAll(':', '/')), content, time);
    changes.push({ time, id, summary: 'created', isNew: true, growth: Buffer.byteLength(content) });
  }
  await writeChangeLogs(join(data, 'media_meta'), '../meta/_media.changes', changes);
}

/** Each change goes into its item's log, and into the log of the whole wiki. */
async function writeChangeLogs(folder: string, wholeLog: string, changes: Change[]): Promise<void> {
  for (const [number, change] of changes.toSorted((a, b) => a.time - b.time).entries()) {
    const { time, id, isNew, summary, growth } = change;
    const author = users[number % 9].login;
    const line = [time, `192.0.2.${10 + (number % 9)}`, isNew ? 'C' : 'E', id, author, summary, '', growth].join('\t');
    for (const log of [join(folder, `${id.replaceAll(':', '/')}.changes`), join(folder, wholeLog)]) {
      await mkdir(dirname(log), { recursive: true });
      await appendFile(log, `${line}\n`);
    }
  }
}

/** DokuWiki takes a file's modification time as the date of its revision. */
async function write(path: string, content: string | Uint8Array, time = FIRST_CHANGE): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content);
  await utimes(path, time, time);
}
