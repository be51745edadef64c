import { expect, test } from 'bun:test';
import { hazardOf } from '../../src/config/hazards.ts';
import { fileRoutes } from '../../src/discover/file-routers.ts';
import { Sampler } from '../../src/discover/patterns.ts';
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
  ['/blog/outlook', {}, undefined],
  ['/password-reset', { text: 'Reset your password' }, undefined],
])('the hazard of %s %j', (route, link, hazard) => {
  expect(hazardOf(route, link)).toBe(hazard);
});

test.each([
  ['/users/:id/edit', (n) => `/users/${n}/edit`, 3],
  ['/#/users/:id', (n) => `/#/users/${n}`, 3],
  [
    '/blog/:name',
    (n) => `/blog/post-${'abcdefghijklmnopqrst'[n % 20]}${'abcdefghijklmnopqrst'[Math.floor(n / 20)]}`,
    3,
  ],
  ['/calendar?month', (n) => `/calendar?month=${n}`, 3],
])('400 routes like %s are sampled', (pattern, routeNumber, samples) => {
  const routes = Array.from({ length: 400 }, (_, n) => routeNumber(n));
  const sampler = new Sampler();
  sampler.note(routes);
  expect([...new Set(routes.map((route) => sampler.patternOf(route)))]).toEqual([pattern]);
  expect(routes.filter((route) => sampler.takes(route))).toHaveLength(samples);
});

test("a router's own word on its parameters beats a guess", () => {
  const sampler = new Sampler(['/[...rest]', '/blog/[...path]', '/blog/[slug]', '/blog/new', '/404']);
  expect(['/blog/hello', '/blog/new', '/404'].map((route) => sampler.patternOf(route))).toEqual([
    '/blog/[slug]',
    '/blog/new',
    '/404',
  ]);
});
