import { expect, test } from 'bun:test';
import { hazardOf } from '../../src/config/hazards.ts';
import { fileRoutes } from '../../src/discover/file-routers.ts';
import { Patterns } from '../../src/discover/patterns.ts';
import { scopeOf } from '../../src/discover/scope.ts';
import { Project } from '../rig/project.ts';

test.each([
  [
    'next',
    [
      'app/page.tsx',
      'app/(shop)/cart/page.tsx',
      'app/_parts/page.tsx',
      'app/api/route.ts',
      'pages/blog/[slug].tsx',
      'pages/api/user.ts',
      'pages/_app.tsx',
    ],
  ],
  [
    '@sveltejs/kit',
    ['+page.svelte', '[[lang]]/cart/+page.svelte', 'blog/[slug]/+page.svelte', 'api/+server.ts'].map(
      (file) => `src/routes/${file}`,
    ),
  ],
  ['nuxt', ['pages/index.vue', 'pages/cart/index.vue', 'pages/blog/[slug].vue', 'pages/-draft.vue']],
  [
    'astro',
    ['index.astro', 'cart.md', 'blog/[slug].astro', '_draft.astro', '404.astro'].map((file) => `src/pages/${file}`),
  ],
])("the pages of %s's router, only in a project that has it", async (framework, files) => {
  await using project = new Project();
  for (const file of files) project.write(file, '');
  expect(fileRoutes(project.dir)).toEqual([]);
  project.write('package.json', JSON.stringify({ dependencies: { [framework]: '*' } }));
  expect(fileRoutes(project.dir)).toEqual(['/', '/blog/[slug]', '/cart']);
});

const PAGE_FILES = [
  'pages/cart.page.tsx',
  'pages/button.tsx',
  'pages/_app.page.tsx',
  'app/help/page.page.tsx',
  'app/x/page.tsx',
];
const inRoutes = (...files) => files.map((file) => `src/routes/${file}`);

test.each([
  ['next.config.js', "throw 1; module.exports = { pageExtensions: ['page.tsx'] }", PAGE_FILES, ['/cart', '/help']],
  [
    'next.config.ts',
    'const ends: string[] = [\n"page.tsx", // "tsx"\n]; export default { pageExtensions: ends }',
    PAGE_FILES,
    ['/cart', '/help'],
  ],
  [
    'next.config.mjs',
    "export default { pageExtensions: [...usual, 'mdx'] }",
    ['pages/a.tsx', 'pages/b.mdx'],
    ['/a', '/b'],
  ],
  [
    'next.config.js',
    "// pageExtensions: ['md']",
    [
      'app/%5Fown/page.js',
      'app/@modal/cart/page.js',
      'app/@modal/(.)photo/page.js',
      'pages/@me.js',
      'pages/README.md',
      'src/app/x/page.js',
    ],
    ['/@me', '/_own', '/cart'],
  ],
  [
    'svelte.config.js',
    '',
    inRoutes(
      '@[user]/+page.svelte',
      'a/+page.md',
      'b/+page.svx',
      '(app)/c/+page@(app).svelte',
      'd/+page-old.svelte',
      'e/+layout.svelte',
    ),
    ['/@[user]', '/a', '/b', '/c'],
  ],
  [
    'svelte.config.js',
    "export default { extensions: ['.svelte', '.svelte.md'] }",
    inRoutes('[x+2e]well-known/+page.svelte', 'caf[u+00e9][x+3f]/+page.svelte.md', '[u+d83e][u+dd2a]/+page.svelte'),
    ['/%F0%9F%A4%AA', '/.well-known', '/caf%C3%A9%3F'],
  ],
  [
    'nuxt.config.ts',
    '',
    ['@[user].vue', 'a.tsx', 'b.jsx', '(shop)/c.ts', 'd.js', 'e.mjs', 'f.client.vue', 'a.test.ts', 'g.d.ts'].map(
      (file) => `app/pages/${file}`,
    ),
    ['/@[user]', '/a', '/b', '/c', '/d', '/e', '/f'],
  ],
  ['astro.config.mjs', '', ['src/pages/@[user].astro', 'src/pages/feed.xml.ts'], ['/@[user]']],
])('with %s %j, files are routes as the framework says', async (configFile, settings, files, routes) => {
  await using project = new Project();
  project.write(configFile, settings);
  for (const file of files) project.write(file, '');
  expect(fileRoutes(project.dir)).toEqual(routes);
});

test.each([
  ['/logout', {}, 'it signs out'],
  ['/?action=logout', {}, 'it signs out'],
  ['/users/sign_out', {}, 'it signs out'],
  ['/bye', { text: 'Sign out' }, 'it signs out'],
  ['/orders/7/deleteItem', {}, 'it may destroy or change something'],
  ['/orders/7', { text: 'Cancel order' }, 'it may destroy or change something'],
  ['/orders/7', { acts: true }, 'it may destroy or change something'],
  ...['/orders/5/cancel', '/item.php?del=4', '/deleteuser.php?id=3', '/admin/reset-database', '/leave/3/approve'].map(
    (route) => [route, {}, 'it may destroy or change something'],
  ),
  ['/settings', { text: 'Settings: change your name, or disable notifications' }, undefined],
  ['/orders', { text: 'Cancel' }, undefined],
  ['/refund-policy', {}, undefined],
  ['/mail/deleted', {}, undefined],
  ['/terms.pdf?v=2', {}, 'it is a file'],
  ...['sectok', 'csrf_token', '_csrf', '_token', '_wpnonce', 'nonce', 'authenticity_token', 'sesskey'].map((name) => [
    `/admin?edit=7&${name}=b56db8cb`,
    {},
    'it holds a token of one session',
  ]),
  ['/wiki?do=login&sectok=', {}, undefined],
  ['/authorize?client_id=shop&nonce=b56db8cb', {}, undefined],
  ['/docs?topic=csrf', {}, undefined],
  ['/notes/4', { text: 'Sign\u200f o\u00adut' }, hazardOf('/logout')],
  ['/blog/outlook', {}, undefined],
  ['/password-reset', { text: 'Reset your password' }, undefined],
])('the hazard of %s %j', (route, link, hazard) => {
  expect(hazardOf(route, link)).toBe(hazard);
});

test('a pattern keeps the value that chooses its screen', () => {
  expect(new Patterns().patternOf('/wiki?id=faq&do=edit&page=2')).toBe('/wiki?do=edit&id&page');
});

test("a router's own word on its parameters beats a guess", () => {
  const patterns = new Patterns(['/[...rest]', '/blog/[...path]', '/blog/[slug]', '/blog/new', '/404']);
  expect(['/blog/hello', '/blog/new', '/404'].map((route) => patterns.patternOf(route))).toEqual([
    '/blog/[slug]',
    '/blog/new',
    '/404',
  ]);
});

test.each([
  [
    '/admin',
    ['/admin', '/admin/', '/admin?x=1', '/Admin/users/1', '/#/admin/users', '/%61dmin'],
    ['/administrator', '/x/admin'],
  ],
  ['/admin/', ['/admin', '/admin/users'], ['/administrator']],
  ['/admin/*', ['/admin/users', '/admin/users/1?x'], ['/admin', '/admin/', '/administrator/x']],
  ['/admin/**', ['/admin', '/admin/users/1'], ['/administrator']],
  ['/users/*/edit', ['/users/7/edit'], ['/users/7', '/users/7/posts/edit']],
  ['/**/edit', ['/edit', '/users/7/posts/edit'], ['/users/editor']],
  ['do=edit', ['/p?do=edit', '/p?id=x&do=edit', '/#/p?do=edit'], ['/p?do=editor', '/p?undo=edit', '/p']],
  ['?do=edit', ['/p?do=edit', '/p?id=x&do=edit'], ['/p?do=show']],
  ['?sort', ['/p?sort=name', '/p?a=1&sort='], ['/sort', '/p?sorted=1']],
  ['/wiki?do=edit', ['/wiki/home?id=1&do=edit'], ['/wiki', '/blog?do=edit']],
  ['*do=edit*', ['/p?id=x&do=edit', '/p?do=editor'], ['/p?do=show']],
  ['export', ['/orders/export', '/p?as=Export'], ['/orders']],
  ['/café', ['/caf%C3%A9/menu'], ['/cafe', '/%E0%A4%A']],
  ['http://app.test/shop/cart', ['/cart'], ['/']],
  ['/shop/cart', ['/cart'], ['/']],
  [/\/\d+$/g, ['/users/1', '/users/2'], ['/users']],
])('the pattern %p', (pattern, matches, others) => {
  const { isExcluded } = scopeOf({ appUrl: 'http://app.test/shop', discover: { include: [], exclude: [pattern] } });
  expect([...matches, ...others].filter(isExcluded)).toEqual(matches);
});
