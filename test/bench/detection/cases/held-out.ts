// A third of the cases. They show how the checks do on faults that they were not tuned on, so do not read this file,
// or its results, while you tune.
import { HOME, ORDER } from '../apps/temporal.ts';
import {
  addStyle,
  answerWith,
  append,
  asset,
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

const CONTENT = '.page-content > .ui.container';

const SETUP_STEPS = Array.from(
  { length: 60 },
  (_, index) => `<h3>Till ${index + 1}</h3><p>Pair the card reader, print a test receipt, and count the float.</p>`,
).join('');

const gitea = [
  regression(
    'error screen',
    '/boss/shop/branches',
    "git's failure takes the place of the branches",
    fill(
      CONTENT,
      `<div class="ui negative message"><p>LoadBranches: exit status 128 - fatal: detected dubious ownership in repository at '/data/git/repositories/boss/shop.git'</p></div>`,
    ),
  ),
  regression(
    'soft not-found',
    '/boss',
    'the profile says that the user does not exist',
    fill(
      '.page-content',
      '<div class="ui container tw-text-center tw-py-16"><h2>We couldn’t find that user</h2><p>The account may have been renamed or deleted.</p><a class="ui button" href="/explore/users">Browse people</a></div>',
    ),
  ),
  regression(
    'bad value',
    '/-/admin/repos',
    "the sizes are Go's nil",
    fill('.admin-setting-content tbody td:nth-child(8)', '&lt;nil&gt;'),
  ),
  regression(
    'bad value',
    '/boss/shop/milestones',
    'the progress of an empty milestone is divided by zero',
    replaceText(/(?<=>\s*)0%/g, 'NaN%'),
  ),
  regression(
    'raw template',
    '/boss/shop/pulls',
    "a translation's arguments are not filled in",
    fill('#issue-list .flex-item-body', '#4 opened %[1]s by %[3]s'),
  ),
  regression(
    'endless loading',
    '/-/admin',
    "the system's status stays a spinner, below the operations",
    edit('[hx-get$="system_status"]', (status) =>
      status.replace('<div class="is-loading" style="height:160px"></div>', { html: true }),
    ),
  ),
  regression(
    'lost styles',
    '/repo/create',
    'the main stylesheet is a stale bundle of another page',
    asset(
      '/assets/css/index.css',
      () => '.swagger-ui{color:#3b4151;font-family:sans-serif}.swagger-ui .wrapper{margin:0 auto;max-width:1460px}',
    ),
  ),
  regression(
    'lazy broken image',
    '/boss/shop/wiki/Home',
    'a diagram at the end of a long page points to a wiki page, and not to its file',
    append(
      '.wiki-content-main',
      `${SETUP_STEPS}<p><img loading="lazy" alt="Wiring of a till" width="480" height="240" src="/boss/shop/wiki/Troubleshooting"></p>`,
    ),
  ),
  regression(
    'emptied list',
    '/boss/shop/issues',
    'three issues are counted, and the list says that there are none',
    fill(
      '#issue-list',
      '<div class="tw-text-center tw-p-8"><h3 class="tw-my-4">No results</h3><p class="tw-text-placeholder-text">Try adjusting your search filters.</p></div>',
    ),
  ),
  regression(
    'lost form',
    '/user/settings/account',
    'the form that adds an address is gone, and the other forms stay',
    remove('form[action$="/account/email"].ui.form'),
  ),
  regression(
    'lost button',
    '/user/settings/keys',
    'the button that adds a GPG key is gone, and its twin for SSH stays',
    remove('button[data-panel="#add-gpg-key-panel"].show-panel'),
  ),
  regression(
    'lost navigation',
    '/boss/shop/releases',
    "the repository's tabs are gone, and the top bar stays",
    remove('.secondary-nav overflow-menu'),
  ),
  regression(
    'broken control',
    '/boss/shop/issues/1',
    'the title\'s "Edit" looks for an editor whose id has changed',
    setAttribute(
      '#issue-title-edit-show',
      'onclick',
      "event.stopImmediatePropagation(); document.querySelector('#edit-title-input').focus()",
    ),
  ),

  harmless(
    '/boss/shop/issues/1',
    'an issue has an error for its title, and quotes what the customer saw',
    replaceText(/Cart total is wrong/g, '500 Internal Server Error'),
    fill(
      '.comment-body .render-content',
      '<p>A customer sent us this from the checkout:</p><blockquote><p>Oops! Something went wrong. Please try again later.</p></blockquote><table><thead><tr><th>Field</th><th>Expected</th><th>Seen</th></tr></thead><tbody><tr><td>Total</td><td>12.50</td><td>NaN</td></tr></tbody></table>',
    ),
  ),
  harmless(
    '/boss/shop',
    'the README documents the templates of the mails',
    append(
      '#readme .markup',
      '<h2>Mail templates</h2><p>Put {{ .Customer.Name }} where the name belongs. A field that the order lacks prints as &lt;no value&gt;.</p><pre><code>{{ range .Items }}{{ .Title }}: {{ .Price }}{{ end }}</code></pre>',
    ),
  ),
  harmless(
    '/boss/shop/labels',
    'the labels were renamed after kinds of fault',
    replaceText(/(?<=>\s*)bug(?=\s*<)/g, 'undefined behaviour'),
    replaceText(/(?<=>\s*)design(?=\s*<)/g, 'permission denied'),
    replaceText(/(?<=>\s*)question(?=\s*<)/g, 'stuck loading'),
  ),
];

const django = [
  regression(
    'error screen',
    '/admin/flatpages/flatpage/',
    'a missing migration is caught, and printed in place of the list',
    fill('#content-main', '<p class="errornote">OperationalError: no such column: django_flatpage.published_at</p>'),
  ),
  regression(
    'soft not-found',
    '/admin/redirects/redirect/1/change/',
    'the index comes instead, with a warning that the record does not exist',
    serveInstead('/admin/'),
    prepend(
      'main',
      '<ul class="messagelist"><li class="warning">Redirect with ID “1” doesn’t exist. Perhaps it was deleted?</li></ul>',
    ),
  ),
  regression(
    'soft forbidden',
    '/admin/auth/user/2/password/',
    'a new rule on roles turns the administrator away',
    fill(
      '#content',
      '<h1>Set password: ada</h1><p class="errornote">Your role does not allow you to open this page. Ask the owner of the site for access.</p>',
    ),
  ),
  regression(
    'bad value',
    '/admin/sites/site/',
    "the names are Python's description of an object",
    fill('td.field-name', '&lt;django.utils.functional.SimpleLazyObject object at 0x7f3c2a91d4f0&gt;'),
  ),
  regression(
    'raw template',
    '/admin/auth/group/',
    'the count of groups is a format string',
    replaceText('3 groups', '%(count)s %(name)s'),
  ),
  regression(
    'empty frame',
    '/admin/auth/user/2/history/',
    'a renamed block leaves only the heading',
    remove('#content-main'),
  ),
  regression(
    'covered page',
    '/admin/auth/user/add/',
    'a loading veil stays, dims the page and takes every click',
    append(
      '#container',
      '<div class="page-veil" style="position:absolute;inset:0;z-index:500;background:#fff;opacity:.8"></div>',
    ),
  ),
  regression(
    'broken image',
    '/admin/',
    "the header's new logo has no data",
    prepend(
      '#site-name',
      '<img src="data:image/png;base64," alt="Shop logo" width="120" height="36" style="vertical-align:middle;margin-right:12px">',
    ),
  ),
  regression(
    'lost column',
    '/admin/redirects/redirect/',
    'the column of targets is gone',
    remove('.column-new_path'),
    remove('.field-new_path'),
  ),
  regression(
    'lost field',
    '/admin/auth/user/2/change/',
    'the email address is gone from a long form',
    remove('.form-row.field-email'),
  ),
  regression('lost form', '/admin/auth/user/', 'the search form is gone', remove('#toolbar')),
  regression(
    'broken control',
    '/admin/auth/group/1/change/',
    '"Choose all permissions" calls a method that was renamed',
    asset('/static/admin/js/SelectBox.js', (script) => script.replace('move_all:', 'moveAll:')),
  ),
  regression(
    'script error',
    '/admin/flatpages/flatpage/add/',
    'jQuery is deferred, and runs after the scripts that need it',
    setAttribute('script[src$="jquery.min.js"]', 'defer', ''),
  ),

  harmless(
    '/admin/',
    'the recent actions are about pages for errors',
    fill(
      '#recent-actions-module .actionlist',
      ['/403/ -- Access denied', '/500/ -- Something went wrong', '/wait/ -- Loading…']
        .map(
          (name) =>
            `<li class="changelink"><a href="/admin/flatpages/flatpage/1/change/">${name}</a><br><span class="mini quiet">Flat page</span></li>`,
        )
        .join(''),
    ),
  ),
  withControls(
    harmless(
      '/admin/sites/site/1/change/',
      'a new button checks the domain, and warns about its certificate',
      append(
        'fieldset.module',
        `<div class="form-row"><button type="button" class="button" onclick="this.nextElementSibling.hidden = false">Check domain</button><p role="alert" hidden>The domain answers with no errors. Its certificate expires in 21 days.</p></div>`,
      ),
    ),
  ),
  harmless(
    '/admin/auth/user/3/delete/',
    'another user is to be deleted, with more related records',
    replaceText(/(?<=[“>\s])bo(?=[”<\s])/g, 'nan'),
    replaceText('<li>Users: 1</li>', '<li>Users: 1</li><li>Log entries: 2</li>'),
    append(
      '#deleted-objects',
      '<li>Log entry: Added “/404/ -- Not Found”.</li><li>Log entry: Changed “Editors” — No fields changed.</li>',
    ),
  ),
];

const temporal = [
  regression(
    'error screen',
    `${HOME}/schedules/create`,
    'a chunk of the last release is gone, and the route shows why',
    whenDrawn('main:has(form)', (main) => {
      main.innerHTML =
        '<div style="padding:48px"><p style="font-size:24px">This page could not be displayed</p><p>Failed to fetch dynamically imported module: /_app/immutable/nodes/31.Bq7xKd2a.js</p></div>';
    }),
  ),
  regression(
    'soft forbidden',
    `${HOME}/batch-operations`,
    'a lock screen takes the place of the table',
    whenDrawn('main table', (table) => {
      table.outerHTML =
        '<div style="padding:80px;text-align:center;border:1px solid #ccd"><h2>Insufficient privileges</h2><p>You need the Namespace Admin role to see batch operations.</p></div>';
    }),
  ),
  regression(
    'bad value',
    '/namespaces/billing',
    'the retention period reads "undefined days"',
    whenDrawn('[data-testid=namespace-retention] td + td', (cell) => {
      cell.textContent = 'undefined days';
    }),
  ),
  regression('endless loading', `${HOME}/schedules`, 'the list of schedules never arrives', stall('/schedules?')),
  regression(
    'empty frame',
    `${ORDER}/search-attributes`,
    'the content collapses to no height',
    addStyle(
      'main > div { height: 0 !important; min-height: 0 !important; padding: 0 !important; overflow: hidden !important }',
    ),
  ),
  regression(
    'covered page',
    `${HOME}/workflows/start-workflow`,
    'the side bar grows over the whole window',
    addStyle(
      'nav[data-testid=navigation-header] { position: fixed !important; inset: 0; z-index: 60; width: 100vw !important; max-width: none !important }',
    ),
  ),
  regression(
    'broken image',
    '/import/events',
    "the avatar's old address gets the app's shell",
    whenDrawn('img[alt="User Profile"]', (image) => image.setAttribute('src', '/assets/ziggy-full-face.png')),
  ),
  regression(
    'emptied list',
    `${ORDER}/history`,
    'the history has no events',
    editJson('/order-1/history', ({ history }) => {
      history.events = [];
    }),
  ),
  regression(
    'lost column',
    `${HOME}/workflows`,
    'the column of statuses is gone',
    whenDrawn('main table tr > :nth-child(3)', (cell) => cell.style.setProperty('display', 'none')),
  ),
  regression(
    'lost field',
    '/nexus/create',
    'the choice of the target namespace is gone',
    whenDrawn('main form > div:has(#target-namespace)', (field) => field.remove()),
  ),
  regression(
    'lost heading',
    '/namespaces',
    'the title is gone',
    whenDrawn('main h1', (heading) => heading.remove()),
  ),
  regression(
    'broken control',
    `${ORDER}/history`,
    'the "Compact" view blanks the content, with no error',
    whenDrawn('main [data-testid=compact]', (button) => {
      button.addEventListener('click', () => button.closest('main').style.setProperty('display', 'none'));
    }),
  ),
  regression(
    'failed request',
    `${HOME}/schedules/nightly`,
    'the count of runs is refused, and the rest of the page draws',
    answerWith('/workflow-count', '{"code":3,"message":"invalid query: unknown search attribute"}', { status: 400 }),
  ),

  harmless(
    `${HOME}/schedules/nightly`,
    "the schedule's note quotes an outage, and its input holds a template",
    editJson('/schedules/nightly', ({ schedule }) => {
      schedule.state.notes = 'Moved to midnight, since the bank answers 502 Bad Gateway during its backup.';
      schedule.action.startWorkflow.input.payloads[0].data = btoa('{"subject":"Report for {{date}}","limit":null}');
    }),
  ),
  harmless(
    '/nexus',
    'only one endpoint is left, and it has a new name',
    editJson('/nexus/endpoints', ({ endpoints }) => {
      endpoints.splice(1);
      endpoints[0].spec.name = 'forbidden-goods';
    }),
  ),
  harmless(
    `${ORDER}/relationships`,
    'the workflow has failed, and is named after the faults that it handles',
    editJson('/workflows/order-1?', ({ workflowExecutionInfo }) => {
      workflowExecutionInfo.status = 'WORKFLOW_EXECUTION_STATUS_FAILED';
      workflowExecutionInfo.type.name = 'HandleUnexpectedError';
    }),
  ),
];

export const heldOut = { gitea, django, temporal };
