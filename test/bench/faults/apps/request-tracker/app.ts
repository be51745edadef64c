// Request Tracker, a help desk with tickets, articles and assets.
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { Server } from '../../../detection/apps/server.ts';
import type { FaultApp } from '../../app.ts';
import { copySource, quote, unpackDebianPackage } from '../php.ts';
import { faults } from './faults.ts';
import { harmless } from './harmless.ts';
import { passwordOf, seed } from './seed.ts';

export { forms } from './forms.ts';

const PINNED = 'request-tracker4=4.4.6+dfsg-1.1+deb12u4';
const PERL_LIBRARIES = `
  apache-session business-hours cgi-emulate-psgi cgi-pm cgi-psgi class-accessor clone convert-color cpanel-json-xs
  crypt-eksblowfish crypt-x509 css-minifier-xs css-squish data-guid data-ical data-page-pageset date-extract date-manip
  datetime datetime-format-natural datetime-locale dbd-sqlite3 dbi dbix-searchbuilder devel-globaldestruction
  email-address email-address-list encode file-sharedir file-which gd-graph gd-text html-formattext-withlinks
  html-formattext-withlinks-andtables html-gumbo html-mason html-mason-psgihandler html-quoted html-rewriteattributes
  html-scrubber http-message ipc-run ipc-run3 javascript-minifier-xs json list-moreutils locale-maketext-fuzzy
  locale-maketext-lexicon log-dispatch mailtools mime-tools mime-types module-refresh module-versions-report net-cidr
  net-ip net-ssleay perlio-eol plack pod-parser regexp-common regexp-common-net-cidr regexp-ipv6 role-basic scope-upper
  string-shellquote symbol-global-name term-readkey text-autoformat text-password-pronounceable text-quoted text-template
  text-wikiformat text-wrapper time-parsedate timedate tree-simple universal-require uri www xml-rss xml-simple`;
const LIBRARIES = ['sqlite3', 'starlet', ...PERL_LIBRARIES.match(/\S+/g).map((name) => `lib${name}-perl`)];

// The charts need the fonts. Every path that Debian fixes is made to depend on RT_HOME, so that a copy runs anywhere.
const ARRANGE = String.raw`
  rm -rf source
  (cd package && apt-get download fonts-droid-fallback fonts-noto-core)
  for file in package/fonts-*.deb; do dpkg-deb --extract $file package; done
  cp -rL package/usr/share/request-tracker4 source
  cp package/usr/sbin/rt-setup-database-4 source/libexec/rt-setup-database
  rm -r package source/etc/upgrade
  cd source
  sed -i -E -e "s#'/usr/share/request-tracker4#\$ENV{RT_HOME} . '#" \
    -e "s#'/(usr/local/share|etc)/request-tracker4#\$ENV{RT_HOME} . '/local#" \
    -e "s#'/var/(lib|cache)/request-tracker4#\$ENV{RT_HOME} . '/var#" lib/RT/Generated.pm
  sed -i 's#my @libs = .*#my @libs = ("$ENV{RT_HOME}/lib");#' libexec/rt-server libexec/rt-setup-database`;

// Mail is composed and recorded as usual, and then dropped.
const SETTINGS = `
Set($rtname, 'Harbour');
Set($Organization, 'harbour.test');
Set($CorrespondAddress, 'help@harbour.test');
Set($CommentAddress, 'help-comment@harbour.test');
Set($Timezone, 'Europe/London');
Set($WebDomain, '127.0.0.1');
Set($WebPort, $ENV{RT_PORT} || 80);
Set($DatabaseType, 'SQLite');
Set($DatabaseName, "$ENV{RT_HOME}/var/data.sqlite");
Set($MailCommand, sub { 1 });
Set($LogToSyslog, undef);
Set($LogToSTDERR, 'error');
Set(@LexiconLanguages, 'en');
Set($DisableGraphViz, 1);
Set(%GnuPG, Enable => 0);
1;
`;

function login(username: string): FaultApp['logins'][string] {
  return { username, password: passwordOf(username) };
}

/** Perl orders its hashes at random otherwise, and some pages follow that order. */
function environment(dir: string): Record<string, string> {
  return { PATH: '/usr/bin:/bin', RT_HOME: dir, PERL_HASH_SEED: '1', PERL_PERTURB_KEYS: '0' };
}

export const app: FaultApp = {
  name: 'request-tracker',
  startPath: '/',
  logins: { agent: login('nora'), customer: login('colin') },
  cases: [...faults, ...harmless],

  async install(cache) {
    if (existsSync(join(cache, 'seed.sqlite'))) return;
    await unpackDebianPackage(PINNED, LIBRARIES, join(cache, 'package'));
    await execa('sh', ['-ec', ARRANGE], { cwd: cache, timeout: 600_000 });
    const source = join(cache, 'source');
    for (const folder of ['local', 'var/mason_data', 'var/session_data']) {
      await mkdir(join(source, folder), { recursive: true });
    }
    await writeFile(join(source, 'local/RT_SiteConfig.pm'), SETTINGS);
    const run = execa({ cwd: source, env: environment(source), extendEnv: false, timeout: 300_000 });
    await run`perl libexec/rt-setup-database --action init --skip-create`;
    await run({ input: seed() })`perl -Ilib`;
    await run`mv var/data.sqlite ../seed.sqlite`;
  },

  copy: copySource,

  async start(cache, dir, port) {
    // The server keeps the database open, so it is restored in place.
    const restore = `sqlite3 -cmd '.timeout 20000' ${quote(join(dir, 'var/data.sqlite'))} '.restore seed.sqlite'`;
    const resetCommand = `(cd ${quote(cache)} && ${restore})`;
    await execa('sh', ['-c', resetCommand]);
    await using stack = new AsyncDisposableStack();
    const server = stack.use(new Server(port));
    // Without workers, the server is one process, and leaves none behind.
    const options = ['--host', '127.0.0.1', '--port', `${port}`, '--max-workers', '0'];
    const command = ['/usr/bin/perl', join(dir, 'libexec/rt-server'), ...options];
    await server.start(command, '/', { ...environment(dir), RT_PORT: `${port}` });
    const owned = stack.move();
    return { resetCommand, [Symbol.asyncDispose]: () => owned.disposeAsync() };
  },
};
