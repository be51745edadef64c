// A third of the cases. They show how the checks do on faults that they were not tuned on, so do not read this file,
// or its results, while you tune.
import { HOME, ORDER } from '../apps/temporal.ts';
import {
  addStyle,
  answerWith,
  append,
  asset,
  delay,
  edit,
  editJson,
  fill,
  prepend,
  remove,
  replaceText,
  serveInstead,
  setAttribute,
  stall,
  whenDrawn,
} from '../plants.ts';
import { harmless, regression, withControls } from './case.ts';

const RELEASE_NOTES = ['Cart', 'Checkout', 'Search', 'Accounts', 'Shipping', 'Mail', 'Reports', 'Themes']
  .map((area) => `<h3>${area}</h3><ul>${`<li>${area} now works on small screens.</li>`.repeat(28)}</ul>`)
  .join('');

const gitea = [
  regression(
    'error screen',
    '/boss/shop/branches',
    "git's failure is shown in place of the branches",
    remove('.page-content > .ui.container > .attached'),
    append(
      '.page-content > .ui.container',
      `<div class="ui negative message flash-message flash-error"><p>An error occurred: LoadBranches: exit status 128 - fatal: detected dubious ownership in repository at '/data/git/repositories/boss/shop.git'</p></div>`,
    ),
  ),
  regression(
    'soft forbidden',
    '/repo/create',
    'an active account is told that it may not sign in',
    fill('title', 'Sign-In Prohibited - Gitea: Git with a cup of tea'),
    setAttribute('.page-content', 'class', 'page-content user activate'),
    fill(
      '.page-content .ui.container',
      '<h2 class="ui top attached header">Sign-In Prohibited</h2><div class="ui attached segment"><p>Your account is prohibited from signing in. Please contact your site administrator.</p></div>',
    ),
  ),
  regression(
    'bad value',
    '/boss/shop/milestones',
    'the progress of an empty milestone is divided by zero',
    replaceText(/(?<=>\s*)0%/g, 'NaN%'),
  ),
  regression(
    'raw template',
    '/-/admin/users',
    "a translation's placeholder is left in the heading",
    replaceText(/Total: \d+/, 'Total: %{count}'),
  ),
  regression(
    'endless loading',
    '/-/admin',
    'the system status keeps its placeholder',
    replaceText(
      /(?<=System Status\s*<\/h4>)/,
      '<div class="ui attached segment"><div class="is-loading" style="height:160px"></div></div>',
    ),
    remove('[hx-get*=system_status]'),
  ),
  regression(
    'broken image',
    '/boss',
    "the profile's picture was lost when storage moved",
    setAttribute('#profile-avatar img', 'src', '/data/avatars/30aa926d5131e319e0cd31e70e495376'),
  ),
  regression(
    'lazy broken image',
    '/boss/shop/releases',
    'a screenshot under long release notes was purged',
    append(
      '.release-entry .render-content',
      `${RELEASE_NOTES}<p><img loading="lazy" width="640" height="360" alt="The new checkout" src="/attachments/5b1f0c7e-8a52-4c3d-9f61-2d7e4a90b1c8"></p>`,
    ),
  ),
  regression(
    'lost column',
    '/boss/shop/commits/branch/main',
    'a rule for phones hides the messages at every width',
    addStyle('#commits-table .message { display: none }'),
  ),
  regression(
    'lost form',
    '/user/settings',
    'the profile form is left out, and the avatar form stays',
    remove('form[action="/user/settings"]'),
  ),
  regression('lost navigation', '/boss/shop/pulls', "the repository's tabs are gone", remove('overflow-menu')),
  regression(
    'emptied list',
    '/boss/shop/issues',
    'three issues are counted, and none is listed',
    fill(
      '#issue-list',
      '<div class="tw-text-center tw-p-8"><h3>No results</h3><p>Try adjusting your search filters.</p></div>',
    ),
  ),
  regression(
    'broken control',
    '/boss/shop/issues/1',
    '"Edit" throws, because its form was renamed',
    setAttribute('#issue-title-editor', 'id', 'issue-title-form'),
    setAttribute(
      '#issue-title-edit-show',
      'onclick',
      "event.stopImmediatePropagation(); document.querySelector('#issue-title-editor').classList.remove('tw-hidden')",
    ),
  ),

  harmless(
    '/boss/shop/commits/branch/main',
    'a commit message names a crash',
    replaceText(/Initial commit/g, 'Fix "Uncaught TypeError: total is not a function" when the price is null'),
  ),
  harmless(
    '/explore/repos',
    'descriptions of repositories about error pages and templates',
    replaceText('Our blog', 'Custom 403 Forbidden and 502 Bad Gateway pages for nginx'),
    replaceText('Our handbook', 'Fills in {{name}} placeholders in our mails'),
  ),
  harmless(
    '/boss/shop/wiki/Troubleshooting',
    'the manual gains a table of messages',
    append(
      '.wiki-content-main',
      '<h2>Messages at the till</h2><table><thead><tr><th>Message</th><th>What to do</th></tr></thead><tbody><tr><td>Access denied</td><td>Ask a manager for the cashier role.</td></tr><tr><td>Loading…</td><td>Check the cable if it stays for a minute.</td></tr><tr><td>Service Unavailable</td><td>Take cash until the bank is back.</td></tr></tbody></table>',
    ),
  ),
  harmless(
    '/boss/shop/milestones',
    'the milestones have made progress',
    replaceText(/(?<=>\s*)0%/g, '67%'),
    setAttribute('.milestone-list progress', 'value', '67'),
  ),
  harmless(
    '/boss/shop',
    'a long README ends with a lazy picture that loads',
    append(
      '#readme .markup',
      `${RELEASE_NOTES}<img loading="lazy" width="160" alt="Hosted with Gitea" src="/assets/img/logo.png">`,
    ),
  ),
  withControls(
    harmless(
      '/explore/users',
      'a button unfolds tips for searching',
      prepend(
        '.page-content > .ui.container',
        `<button type="button" class="ui small button tw-mb-2" aria-expanded="false" onclick="this.ariaExpanded = this.nextElementSibling.toggleAttribute('hidden') ? 'false' : 'true'">Search tips</button><p hidden>If a user is not found, try a part of the name.</p>`,
      ),
    ),
  ),
];

const django = [
  regression('error screen', '/admin/flatpages/flatpage/', "the WSGI server's plain error text comes with 200", {
    change: () =>
      new Response('A server error occurred.  Please contact the administrator.', {
        headers: { 'content-type': 'text/plain' },
      }),
  }),
  regression(
    'soft not-found',
    '/admin/redirects/redirect/1/change/',
    "the admin's index says that the record does not exist",
    serveInstead('/admin/'),
    edit('#content', (content) =>
      content.before(
        '<ul class="messagelist"><li class="warning">Redirect with ID “1” doesn’t exist. Perhaps it was deleted?</li></ul>',
        { html: true },
      ),
    ),
  ),
  regression(
    'bad value',
    '/admin/auth/user/2/history/',
    'a method is printed and not called',
    replaceText(/(?<=<td>)boss(?=\s*<\/td>)/g, '&lt;bound method AbstractUser.get_full_name of &lt;User: boss&gt;&gt;'),
  ),
  regression('empty frame', '/admin/auth/', 'a renamed block leaves only the heading', remove('#content-main')),
  regression(
    'lost styles',
    '/admin/auth/group/1/change/',
    'a new content security policy blocks the stylesheets',
    prepend('head', `<meta http-equiv="Content-Security-Policy" content="style-src 'unsafe-inline'">`),
  ),
  regression(
    'covered page',
    '/admin/redirects/redirect/',
    'an empty dialog opens over the page',
    append(
      'body',
      '<dialog id="news" style="width:70vw;height:70vh;border:0"></dialog><script>news.showModal()</script>',
    ),
    addStyle('#news::backdrop { background: #000a }'),
  ),
  regression(
    'lost field',
    '/admin/auth/user/add/',
    'the password confirmation is left out',
    remove('.field-password2'),
  ),
  regression(
    'lost button',
    '/admin/auth/user/3/delete/',
    'the button that confirms is gone',
    remove('#content input[type=submit]'),
  ),
  regression(
    'lost heading',
    '/admin/password_change/',
    'the title is missing from the context, so the heading is empty',
    fill('#content > h1', ''),
  ),
  regression(
    'script error',
    '/admin/auth/user/2/change/',
    'jQuery is deferred, and the scripts that need it are not',
    setAttribute('script[src$="jquery.min.js"]', 'defer', ''),
  ),
  regression(
    'failed request',
    '/admin/auth/group/add/',
    'the catalogue of translations answers 502',
    asset('/admin/jsi18n/', () => new Response('Bad Gateway', { status: 502 })),
  ),
  regression(
    'broken control',
    '/admin/sites/site/',
    "the side bar's toggle hides the content too",
    addStyle('#main:not(.shifted) > #nav-sidebar + .content { display: none }'),
    // The toggle remembers its state, which would reach the other routes.
    prepend('head', '<script>Storage.prototype.setItem = () => {}</script>'),
  ),

  harmless(
    '/admin/auth/group/',
    'groups with names that sound like faults',
    replaceText('>Editors<', '>Access denied<'),
    replaceText('>Sales<', '>Loading dock<'),
    replaceText('>Support<', '>Error triage<'),
  ),
  harmless(
    '/admin/auth/user/',
    'a message confirms a change, and most users are gone',
    remove('#result_list tbody tr:nth-child(n+4)'),
    replaceText(/13 users/g, '3 users'),
    replaceText('0 of 13', '0 of 3'),
    setAttribute('.action-counter', 'data-actions-icnt', '3'),
    edit('#content', (content) =>
      content.before('<ul class="messagelist"><li class="success">Successfully deleted 10 users.</li></ul>', {
        html: true,
      }),
    ),
  ),
  harmless(
    '/admin/flatpages/flatpage/add/',
    'help text explains the placeholders',
    append(
      '.field-content',
      '<div class="help">Write {{ site.name }} for the name of the site. A variable that is undefined is left blank.</div>',
    ),
  ),
  harmless(
    '/admin/sites/site/1/change/',
    'the site has a new name, and the header new colours',
    replaceText(/shop\.example\.test/g, 'store.example.test'),
    replaceText('value="Shop"', 'value="Store"'),
    addStyle('#header { background: #24292f } div.breadcrumbs { background: #57606a }'),
  ),
  harmless(
    '/admin/redirects/redirect/add/',
    'a slow stylesheet',
    asset('/static/admin/css/forms.css', delay(2000).change),
  ),
  harmless(
    '/admin/',
    'a new panel counts errors',
    append(
      '#content-main',
      '<div class="module"><table style="width:100%"><caption>Traffic this week</caption><tbody><tr><th>200 OK</th><td>48,211</td></tr><tr><th>404 Not Found</th><td>37</td></tr><tr><th>500 Internal Server Error</th><td>0</td></tr></tbody></table></div>',
    ),
  ),
];

const temporal = [
  regression(
    'error screen',
    '/nexus/create',
    "the framework's fallback error page is drawn",
    whenDrawn('main:has(form)', (main) => {
      main.innerHTML = '<div style="padding:32px"><h1>500</h1><p>Internal Error</p></div>';
    }),
  ),
  regression(
    'soft forbidden',
    `${HOME}/batch-operations`,
    'a role check shuts out everyone',
    whenDrawn('main section:has(table), main div:has(> table)', (list) => {
      list.innerHTML =
        '<div style="padding:64px;text-align:center"><h2>You need access</h2><p>Your role does not allow you to view batch operations. Ask a namespace admin for access.</p></div>';
    }),
  ),
  regression(
    'soft not-found',
    `${HOME}/schedules/nightly`,
    'a schedule that exists is said not to',
    whenDrawn('main:has(button[id^=schedule-actions])', (main) => {
      main.innerHTML =
        '<div style="padding:96px;text-align:center"><h2>We couldn’t find that schedule</h2><p>It may have been moved or deleted.</p><a href="/namespaces/default/schedules">Back to Schedules</a></div>';
    }),
  ),
  regression(
    'bad value',
    '/namespaces',
    'the pager reads a total that was renamed',
    whenDrawn('main:has(tbody a) nav p', (range) => {
      range.textContent = '1–NaN of undefined';
    }),
  ),
  regression(
    'raw template',
    `${HOME}/archival`,
    "the heading's variable is not filled in",
    whenDrawn('main h1', (heading) => {
      heading.textContent = 'Namespace {{namespace}} is currently not enabled for archival.';
    }),
  ),
  regression('endless loading', `${HOME}/schedules`, 'the list of schedules never arrives', stall('/schedules?')),
  regression(
    'covered page',
    `${HOME}/schedules/create`,
    "a drawer's blurred backdrop is drawn while the drawer is shut",
    whenDrawn('main form', () => {
      document.body.insertAdjacentHTML(
        'beforeend',
        '<div aria-hidden="true" style="position:fixed;inset:0;z-index:60;background:#14141466;backdrop-filter:blur(6px)"></div>',
      );
    }),
  ),
  regression(
    'emptied list',
    `${ORDER}/history`,
    'the history comes without its events',
    editJson('/order-1/history', (data) => {
      data.history.events = [];
    }),
  ),
  regression(
    'lost button',
    `${HOME}/workflows/start-workflow`,
    'the button that starts the workflow is gone',
    whenDrawn('main button', (button) => {
      if (button.textContent.trim() === 'Start Workflow') button.remove();
    }),
  ),
  regression(
    'broken control',
    `${ORDER}/memo`,
    '"More Actions" trips the error boundary',
    whenDrawn('button[aria-controls=workflow-actions]', (button) => {
      button.addEventListener('click', () => {
        button.closest('main').innerHTML =
          '<div role="alert" style="padding:32px"><h2>This view crashed</h2><p>Cannot read properties of null (reading \'permissions\')</p></div>';
      });
    }),
  ),
  regression(
    'failed request',
    `${HOME}/workflows`,
    'the counts time out, and the list still comes',
    answerWith('/workflow-count', '{"code":4,"message":"context deadline exceeded"}', { status: 504 }),
  ),

  harmless(
    `${ORDER}/history`,
    'the reason for the termination quotes an error',
    editJson('/order-1/history', ({ history }) => {
      for (const { workflowExecutionTerminatedEventAttributes: ending } of history.events) {
        if (ending) ending.reason = 'The carrier answered 503 Service Unavailable: something went wrong';
      }
    }),
  ),
  harmless(
    '/namespaces/billing',
    'the namespace gets a description, an owner and a longer retention',
    editJson('/api/v1/namespaces/billing', ({ namespaceInfo, config }) => {
      // The request for the search attributes matches too.
      if (!namespaceInfo) return;
      namespaceInfo.description = 'Retries failed payments';
      namespaceInfo.ownerEmail = 'nan.li@example.test';
      config.workflowExecutionRetentionTtl = '2592000s';
    }),
  ),
  harmless(
    `${HOME}/schedules`,
    'a schedule is paused, and another has a new name',
    editJson('/schedules?', ({ schedules }) => {
      schedules[0].info.paused = true;
      schedules[1].scheduleId = 'purge-null-rows';
    }),
  ),
  harmless(
    '/nexus',
    'many more endpoints',
    editJson('/nexus/endpoints', ({ endpoints }) => {
      for (const name of ['refunds', 'invoices', 'loading-bay', 'not-found-mailer', 'tax', 'stock', 'returns']) {
        endpoints.push({ ...endpoints[0], id: crypto.randomUUID(), spec: { ...endpoints[0].spec, name } });
      }
    }),
  ),
  harmless(`${ORDER}/relationships`, 'the workflow arrives slowly', delay(2000, '/workflows/order-1?')),
  harmless(
    '/import/events',
    'a toast announces a new version',
    append(
      'body',
      '<div role="status" style="position:fixed;right:24px;bottom:24px;z-index:50;padding:16px;background:#223;color:#fff">A new version is available. Reload when you are ready.</div>',
    ),
  ),
];

export const heldOut = { gitea, django, temporal };
