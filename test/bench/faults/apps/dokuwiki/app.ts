// DokuWiki as a company's handbook: server-rendered PHP, with its data in plain files.
import { existsSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import type { FaultApp } from '../../app.ts';
import { copySource, quote, servePhp, unpackDebianPackage } from '../php.ts';
import { faults } from './faults.ts';
import { harmless } from './harmless.ts';
import { moreHarmless } from './more-harmless.ts';
import { seed } from './seed.ts';

const LIBRARIES = [
  'php-cli',
  'php-gd',
  'php-xml',
  'php-geshi',
  'php-phpseclib',
  'libphp-simplepie',
  'libjs-jquery',
  'libjs-jquery-cookie',
  'libjs-jquery-ui',
];

// Rebuilds the upstream layout from Debian's. Other languages are left out because they are most of the files to copy,
// and so are the plugins that contact other hosts.
const ARRANGE = `
  mv package/usr/share/dokuwiki source
  rm -rf source/lib/plugins source/lib/tpl source/inc/preload.php source/install.php source/.htaccess
  mv package/var/lib/dokuwiki/lib/* source/lib
  mv package/etc/dokuwiki source/conf
  mv package/var/lib/dokuwiki/data source/data
  cd source
  rm -f conf/acl.auth.php conf/users.auth.php
  for plugin in authad authldap authpdo extension popularity testing; do rm -rf lib/plugins/$plugin; done
  find . -type d -path '*/lang/*' -prune ! -name en -exec rm -r {} +`;

const CHANGING = 'conf/local.php conf/users.auth.php conf/acl.auth.php';
const DATA = 'pages attic meta media media_attic media_meta index locks log tmp'.replaceAll(/\w+/g, 'data/$&');

export const app: FaultApp = {
  name: 'dokuwiki',
  startPath: '/',
  logins: {
    admin: { username: 'admin', password: 'admin-pass-1', path: '/doku.php?do=login' },
    writer: { username: 'writer', password: 'writer-pass-1', path: '/doku.php?do=login' },
  },
  cases: [...faults, ...harmless, ...moreHarmless],

  async install(cache) {
    if (existsSync(join(cache, 'installed'))) return;
    await rm(cache, { recursive: true, force: true });
    await unpackDebianPackage('dokuwiki', LIBRARIES, join(cache, 'package'));
    await execa('sh', ['-ec', ARRANGE], { cwd: cache });
    await seed(join(cache, 'source'));
    const packSeed = `tar -cf ../seed.tar ${CHANGING} ${DATA}; rm -r data ../package`;
    await execa('sh', ['-ec', packSeed], { cwd: join(cache, 'source') });
    await writeFile(join(cache, 'installed'), '');
  },

  copy: copySource,

  start(cache, dir, port) {
    const resetScript = [
      `rm -rf ${DATA} conf/tpl`,
      `tar -xf ${quote(join(cache, 'seed.tar'))}`,
      'mkdir -p data/cache',
      // The compiled styles and scripts hold no data, and are slow to build.
      "find data/cache -type f ! -name '*.css*' ! -name '*.js*' -delete",
    ].join('; ');
    return servePhp({ dir, documentRoot: dir, port, readyPath: '/VERSION', timeZone: 'America/Chicago', resetScript });
  },
};
