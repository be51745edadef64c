// Horde Groupware, with its address book (Turba), tasks (Nag) and notes (Mnemo).
import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { install, Server } from '../../../detection/apps/server.ts';
import type { FaultApp } from '../../app.ts';
import { copySource, quote } from '../php.ts';
import { faults } from './faults.ts';
import { harmless } from './harmless.ts';
import { passwordOf, seed } from './seed.ts';

export { forms } from './forms.ts';

const PINNED = [
  'php-horde=5.2.23+debian0-6',
  'php-horde-core=2.31.18+debian0-2',
  'php-horde-mnemo=4.2.14-10',
  'php-horde-nag=4.2.19-6',
  'php-horde-turba=4.2.29-2',
];
const HORDE_LIBRARIES = `
  alarm argv auth autoloader browser cache cli compress compress-fast constraint content controller crypt-blowfish
  css-parser cssminify data date date-parser dav db exception form group hashtable history http icalendar idna image
  injector javascriptminify listheaders lock log logintasks mail mime mime-viewer nls notification pack perms prefs
  rdo routes rpc secret serialize sessionhandler share stream stream-filter stream-wrapper support template text-diff
  text-filter text-flowed token translation tree url util vfs view xml-element`;
const PACKAGES = [
  ...PINNED,
  ...HORDE_LIBRARIES.match(/\S+/g).map((name) => `php-horde-${name}`),
  ...['php-pear', 'php-sabre-dav', 'php-sabre-vobject', 'libjs-excanvas', 'libjs-prototype', 'libjs-scriptaculous'],
];

// Unpacking skips the packages' web server. Their links lead to /etc, and are replaced by what they lead to.
const ARRANGE = `
  apt-get download ${PACKAGES.join(' ')}
  for file in *.deb; do dpkg-deb --extract $file root; done
  mkdir -p root/var/cache/horde/static
  find root -lname '/*' | while read link; do ln -sfn "$PWD/root$(readlink $link)" $link; done
  find root -xtype l -delete
  cp -rL root/usr/share/horde source
  mv root/usr/share/php libraries
  rm -r root *.deb source/locale/*/ source/*/locale/*/
  grep -rl /usr/share/php/data libraries | xargs sed -i "s#/usr/share/php/data#$PWD/libraries/data#"`;

const ADAPT = `
  # The portal can show other sites, so the start page is the list of tasks.
  rm -r source/lib/Block source/services/portal/*
  echo "<?php header('Location: /nag/list.php');" > source/services/portal/index.php
  cd libraries/Horde
  # A download would set up an HTTP client that it does not use.
  sed -i '/params..http/,/;/d' Core/Factory/Data.php
  # A session would keep its own copy of the preferences, which no reset reaches. Without it, their file is read twice.
  sed -i "s/'cache' => true/'cache' => false/" Core/Factory/Prefs.php
  sed -i 's/[[][$]conf_file]/[$conf_file . serialize($vars)]/' Registry.php
  # Debian's patches use syntax of PHP 8.
  sed -i 's/parent::class::/parent::/' Db/Adapter/Pdo/Sqlite.php
  sed -i 's/catch (TypeError)/catch (TypeError $error)/' Log/Handler/Stream.php
  grep -rl '): mixed' . | xargs sed -i 's/): mixed/)/'`;

// Nobody is an administrator of Horde itself, whose pages include shells. Nothing sends mail or contacts another host.
const SETTINGS = `
$conf += ['use_ssl' => 0, 'debug_level' => 0, 'max_exec_time' => 30];
$conf['session'] += ['name' => 'Horde', 'cache_limiter' => 'nocache', 'timeout' => 0, 'max_time' => 0];
$conf['testdisable'] = true;
$conf['timezone']['location'] = '';
$conf['sql'] = ['phptype' => 'sqlite', 'database' => dirname(__DIR__) . '/data.sqlite', 'charset' => 'utf-8'];
$conf['auth'] = ['driver' => 'sql', 'admins' => [], 'resetpassword' => false, 'list_users' => 'list'] + $conf['auth'];
$conf['auth']['params'] = ['driverconfig' => 'horde', 'table' => 'horde_users', 'encryption' => 'md5-hex'];
$conf['secret_key'] = 'benchmark';
$conf['server'] = ['name' => '127.0.0.1', 'port' => $_SERVER['SERVER_PORT'] ?? 80];
$conf['cookie'] = ['domain' => '', 'path' => '/'];
$conf['tmpdir'] = session_save_path() ?: null;
$conf['cache']['driver'] = 'Null';
$conf['mailer'] = ['type' => 'null', 'params' => []];
$conf['log']['enabled'] = false;
$conf['user']['select_view'] = false;
$conf['user']['force_view'] = 'basic';
$conf['menu']['links'] = ['help' => 'never', 'problem' => 'never'] + $conf['menu']['links'];
`;

/** The groups of preferences that each application offers. The rest are for mail, devices and the like. */
const PREFERENCES = { '.': ['language'], turba: ['format'], nag: ['display', 'tasks'], mnemo: ['display'] };

/** Writes each application's default settings, as the set-up page does. */
const CONFIGURE = `
require 'lib/Application.php';
Horde_Registry::appInit('horde', ['authentication' => 'none', 'cli' => true]);
foreach (['turba', 'nag', 'mnemo', 'horde'] as $app) {
    $defaults = (new Horde_Config($app))->generatePHPConfig(new Horde_Variables());
    $own = $app == 'horde' ? $argv[1] : '$conf["menu"]["import_export"] = false;';
    file_put_contents($registry->get('fileroot', $app) . '/config/conf.php', $defaults . $own);
}`;

const MIGRATE = `
require 'lib/Application.php';
Horde_Registry::appInit('horde', ['authentication' => 'none', 'cli' => true]);
foreach (glob('{../libraries/data/*,content,turba,nag,mnemo}/migration', GLOB_BRACE) as $dir) {
    $options = ['migrationsPath' => $dir, 'schemaTableName' => strtolower(basename(dirname($dir))) . '_schema_info'];
    (new Horde_Db_Migration_Migrator($injector->getInstance('Horde_Db_Adapter'), null, $options))->up();
}`;

/** This build of PHP has neither gettext nor mbstring. These stand in for what Horde needs of them in English. */
const STAND_INS = `
function _($text) { return $text; }
function gettext($text) { return $text; }
function dgettext($domain, $text) { return $text; }
function ngettext($one, $many, $count) { return $count == 1 ? $one : $many; }
function dngettext($domain, $one, $many, $count) { return ngettext($one, $many, $count); }
function mb_convert_encoding($text, $to) { return $to == 'UTF-8' ? utf8_encode($text) : utf8_decode($text); }
function textdomain() {}
function bindtextdomain() {}
function bind_textdomain_codeset() {}`;

const ADDRESS_BOOKS = `<?php
$cfgSources['localsql']['use_shares'] = true;
$cfgSources['favourites']['disabled'] = true;`;

const PHP_SETTINGS = [
  'zend_extension=opcache.so',
  'date.timezone=UTC',
  'display_errors=0',
  'allow_url_fopen=0',
  'disable_functions=fsockopen,stream_socket_client,mail,checkdnsrr,getmxrr,gethostbyname,gethostbyaddr',
];

/** Horde's forms do not run on PHP 8. */
async function php(): Promise<string> {
  return join(await install('php', '7.4.27'), 'php');
}

function offerOnly(groups: string[]): string {
  return `<?php
$prefGroups = array_intersect_key($prefGroups, array_flip(${JSON.stringify(groups)}));
if (isset($_prefs['language'])) $_prefs['language']['locked'] = true;`;
}

function login(username: string): FaultApp['logins'][string] {
  return { username, password: passwordOf(username), path: '/login.php' };
}

export const app: FaultApp = {
  name: 'horde',
  startPath: '/',
  logins: { manager: login('maria'), clerk: login('tom') },
  cases: [...faults, ...harmless],

  async install(cache) {
    if (existsSync(join(cache, 'seed.sqlite'))) return;
    await rm(cache, { recursive: true, force: true });
    await mkdir(cache);
    await execa('sh', ['-ec', ARRANGE + ADAPT], { cwd: cache, timeout: 600_000 });
    const source = join(cache, 'source');
    const run = execa({ cwd: source, timeout: 120_000 });
    const libraries = `set_include_path(dirname(__DIR__) . '/lib:' . ${quote(join(cache, 'libraries'))});`;
    await writeFile(join(source, 'config/horde.local.php'), `<?php ${libraries} ${STAND_INS}`);
    await writeFile(join(source, 'turba/config/backends.local.php'), ADDRESS_BOOKS);
    await run`cp config/conf.php.dist config/conf.php`;
    await run`${await php()} -r ${CONFIGURE} ${SETTINGS}`;
    await run`${await php()} -r ${MIGRATE}`;
    for (const [folder, groups] of Object.entries(PREFERENCES)) {
      await writeFile(join(source, folder, 'config/prefs.local.php'), offerOnly(groups));
    }
    seed(join(source, 'data.sqlite'));
    await run`mv data.sqlite ../seed.sqlite`;
  },

  copy: copySource,

  async start(cache, dir, port) {
    // The rename keeps a request from reading half a database.
    const resetCommand = `(cd ${quote(dir)} && cp ${quote(join(cache, 'seed.sqlite'))} next.sqlite && mv next.sqlite data.sqlite)`;
    await execa('sh', ['-c', resetCommand]);
    await using stack = new AsyncDisposableStack();
    const server = stack.use(new Server(port));
    const options = [...PHP_SETTINGS, `session.save_path=${server.dir}`].flatMap((setting) => ['-d', setting]);
    await server.start([await php(), ...options, '-q', '-S', `127.0.0.1:${port}`, '-t', dir], '/js/prototype.js');
    const owned = stack.move();
    return { resetCommand, [Symbol.asyncDispose]: () => owned.disposeAsync() };
  },
};
