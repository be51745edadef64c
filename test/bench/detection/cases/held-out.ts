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

const SKELETON_ROW = `<div style="display:flex;gap:12px;padding:14px 0">
  <div class="tw-animate-pulse" style="width:20px;height:20px;border-radius:50%;background:#dde1e6;animation:shimmer 1s infinite alternate"></div>
  <div class="tw-animate-pulse" style="width:55%;height:20px;border-radius:4px;background:#dde1e6;animation:shimmer 1s infinite alternate"></div></div>`;

const UPGRADE_STEPS = Array.from(
  { length: 30 },
  (_, index) => `<h3>Till ${index + 1}</h3><p>Close the day, install the update, and print a test receipt.</p>`,
).join('');

const gitea = [
  regression(
    'error screen',
    '/boss/shop',
    "git's own error is shown in place of the files",
    fill(
      '.page-content > .ui.container',
      `<div class="ui negative message"><div class="header">An error occurred</div><p>GetBranchCommit: exit status 128 - fatal: detected dubious ownership in repository at '/data/git/repositories/boss/shop.git'</p></div>`,
    ),
  ),
  regression(
    'soft forbidden',
    '/-/admin/emails',
    'an administrator is told to ask for a role',
    fill(
      '.admin-setting-content',
      '<div class="empty-placeholder"><h2>You need additional access</h2><p>Only site owners can view email addresses. Ask your administrator to give you that role.</p></div>',
    ),
  ),
  regression(
    'bad value',
    '/boss/shop/milestones',
    'the progress of an empty milestone divides by zero',
    replaceText(/(?<=>\s*)0%/g, 'NaN%'),
  ),
  regression(
    'raw template',
    '/boss/shop/releases',
    "the line about later commits keeps a template literal's variables",
    // biome-ignore lint/suspicious/noTemplateCurlyInString: the placeholders are the fault.
    fill('.release-entry .ahead', '${count} commits to ${branch} since this release'),
  ),
  regression(
    'endless loading',
    '/boss/shop/issues',
    'the list stays a skeleton',
    fill('#issue-list', SKELETON_ROW.repeat(6)),
    addStyle('@keyframes shimmer { to { opacity: 0.4 } }'),
  ),
  regression(
    'broken image',
    '/boss',
    "the profile's picture is an empty file",
    setAttribute('#profile-avatar img', 'src', '/assets/img/avatar_default.png'),
    asset('/assets/img/avatar_default.png', () => ''),
  ),
  regression(
    'lazy broken image',
    '/boss/shop/wiki/Home',
    "a diagram at the end of a long page links to the file's viewer and not to the file",
    append(
      '.wiki-content-main',
      `${UPGRADE_STEPS}<p><img loading="lazy" alt="How the tills are wired" src="/boss/shop/src/branch/main/README.md"></p>`,
    ),
  ),
  regression(
    'emptied list',
    '/boss/shop/labels',
    'the heading counts three labels, and none is listed',
    remove('.issue-label-list > li'),
  ),
  regression(
    'lost field',
    '/repo/create',
    'the choice to make the repository private is hidden',
    addStyle('.new-repo-form .field:has(input[name=private]) { display: none !important }'),
  ),
  regression(
    'lost form',
    '/user/settings/account',
    'the form that adds an address is gone, and the other forms stay',
    remove('.attached.bottom.segment form'),
  ),
  regression(
    'lost navigation',
    '/boss/shop/pulls',
    "the repository's tabs are gone",
    remove('.secondary-nav overflow-menu'),
  ),
  regression(
    'broken control',
    '/boss/shop/branches',
    'the button that creates a branch throws, since an id in its dialog was renamed',
    setAttribute('#modal-create-branch-from-span', 'id', 'create-branch-from'),
  ),
  regression(
    'lost styles',
    '/user/settings',
    'the main stylesheet stops after its first rules',
    asset('/assets/css/index.css', (css) => css.slice(0, 2000)),
  ),
  regression(
    'failed request',
    '/-/admin',
    "the theme's colours answer 403",
    asset('/assets/css/theme-gitea-auto.css', () => new Response('AccessDenied', { status: 403 })),
  ),

  harmless(
    '/boss/shop/branches',
    'a branch and its commit are named after the faults that they fix',
    replaceText(/(?<=>)cart(?=<)/g, 'fix/undefined-total'),
    replaceText(/Add cart\.js/g, 'Show "Page not found" and not a blank screen'),
  ),
  harmless(
    '/boss/shop/issues/1',
    'the issue gains a log and a picture',
    append(
      '.comment-body .render-content',
      `<p>The button says Loading... for ever, and the mail starts with "Dear {{first_name}}".</p><details open><summary>Server log</summary><pre><code>java.lang.NullPointerException: price is null
	at shop.Cart.total(Cart.java:88)
	at shop.Checkout.pay(Checkout.java:31)</code></pre></details><p><img loading="lazy" width="48" alt="broken image in the cart" src="/assets/img/logo.svg"></p>`,
    ),
  ),
];

const django = [
  regression('error screen', '/admin/flatpages/flatpage/', 'a middleware answers with the exception as JSON', {
    change: () =>
      Response.json({ ok: false, error: 'OperationalError', detail: 'no such column: django_flatpage.owner_id' }),
  }),
  regression(
    'soft not-found',
    '/admin/redirects/redirect/1/change/',
    'the index is shown, with a warning that the record does not exist',
    serveInstead('/admin/'),
    edit('#content', (content) =>
      content.before(
        '<ul class="messagelist"><li class="warning">Redirect with ID “1” doesn’t exist. Perhaps it was deleted?</li></ul>',
        { html: true },
      ),
    ),
  ),
  regression(
    'soft forbidden',
    '/admin/auth/group/add/',
    'the page says that the account is not authorized',
    fill(
      '#content',
      '<p class="errornote">You are authenticated as boss, but are not authorized to access this page. Would you like to login to a different account?</p>',
    ),
  ),
  regression(
    'bad value',
    '/admin/sites/site/1/change/',
    'the name of the record is printed as a Python object',
    fill('#content > h2', '&lt;django.contrib.sites.models.Site object at 0x7f3a9c1d2e50&gt;'),
  ),
  regression(
    'raw template',
    '/admin/auth/user/2/password/',
    "a translation's argument is not filled in",
    replaceText('<strong>ada</strong>', '<strong>%(username)s</strong>'),
  ),
  regression(
    'empty frame',
    '/admin/auth/user/2/history/',
    'a renamed block leaves only the heading',
    remove('#content-main'),
  ),
  regression(
    'lost styles',
    '/admin/redirects/redirect/add/',
    'a new content security policy blocks the stylesheets',
    prepend('head', `<meta http-equiv="Content-Security-Policy" content="style-src 'unsafe-inline'">`),
  ),
  regression(
    'covered page',
    '/admin/auth/user/add/',
    "a watermark's layer is solid, and hides the form",
    addStyle(
      'body::after { content: "STAGING"; position: fixed; inset: 0; z-index: 999; display: grid; place-items: center; font-size: 96px; color: #ccc; background: #fffbe6 }',
    ),
  ),
  regression(
    'lost column',
    '/admin/redirects/redirect/',
    'a rule for small screens hides the targets on every screen',
    addStyle('@media (min-width: 0) { .column-new_path, .field-new_path { display: none } }'),
  ),
  regression(
    'lost button',
    '/admin/auth/group/',
    'the button that runs an action is hidden',
    setAttribute('.actions button[name=index]', 'style', 'display:none'),
  ),
  regression(
    'lost heading',
    '/admin/auth/user/2/change/',
    'the sections of the form have lost their headings',
    remove('h2.fieldset-heading'),
  ),
  regression(
    'broken control',
    '/admin/auth/group/1/change/',
    '"Choose all permissions" calls a function that was renamed',
    asset('/static/admin/js/SelectBox.js', (script) => script.replace('move_all:', 'moveAll:')),
  ),
  regression(
    'script error',
    '/admin/auth/user/',
    'a script is shipped with the marks of a merge conflict',
    asset('/static/admin/js/actions.js', (script) => `<<<<<<< HEAD\n${script}\n=======\n>>>>>>> bulk-actions\n`),
  ),
  regression(
    'emptied list',
    '/admin/sites/site/',
    'a wrong filter leaves "0 sites" and no table',
    remove('#changelist-form .results'),
    remove('#changelist-form .actions'),
    replaceText('2 sites', '0 sites'),
  ),

  harmless(
    '/admin/auth/user/2/history/',
    'new history entries quote old values and a refused sign-in',
    append(
      '#change-history tbody',
      '<tr><th scope="row">Jan. 4, 2027, 9:12 a.m.</th><td>boss</td><td>Changed Last name from “null” to “Lovelace”.</td></tr><tr><th scope="row">Jan. 5, 2027, 8:40 a.m.</th><td>boss</td><td>Added to Editors, since she got “403 Forbidden” on the prices.</td></tr>',
    ),
    replaceText(/2\s+entries/, '4 entries'),
  ),
  withControls(
    harmless(
      '/admin/flatpages/flatpage/1/change/',
      'a new button swaps the editor for a preview, after a short wait',
      prepend(
        '.field-content',
        `<p><button type="button" class="button" id="preview">Preview</button></p><div id="shown" hidden></div><script>
      preview.onclick = () => {
        id_content.style.display = shown.toggleAttribute('hidden') ? '' : 'none';
        shown.textContent = 'Loading…';
        setTimeout(() => { shown.innerHTML = id_content.value; }, 400);
      };</script>`,
      ),
    ),
  ),
];

const temporal = [
  regression(
    'error screen',
    `${HOME}/schedules/create`,
    "a chunk of an older build is gone, and the router's error page shows",
    whenDrawn('main:has(form)', (main) => {
      main.innerHTML =
        '<div style="padding:48px"><h1>500</h1><p>Failed to fetch dynamically imported module: /_app/immutable/nodes/31.Bq7xK2.js</p></div>';
    }),
  ),
  regression(
    'soft not-found',
    `${HOME}/schedules/nightly`,
    'a schedule that exists is said to be missing',
    whenDrawn('main:has(button[id^=schedule-actions])', (main) => {
      main.innerHTML = `<div style="padding:96px;text-align:center"><h2>We couldn't find that schedule</h2><p>It may have been moved or deleted.</p><a href="/namespaces/default/schedules">Back to Schedules</a></div>`;
    }),
  ),
  regression(
    'bad value',
    '/namespaces/billing',
    "the API sends the namespace's owner as an object",
    editJson('/api/v1/namespaces/billing', ({ namespaceInfo }) => {
      if (namespaceInfo) namespaceInfo.ownerEmail = { address: 'billing@example.test' };
    }),
  ),
  regression(
    'endless loading',
    `${HOME}/batch-operations`,
    'the list of operations never arrives',
    stall('/batch-operations'),
  ),
  regression(
    'empty frame',
    `${HOME}/archival`,
    'the settings never arrive, so the app draws nothing',
    stall('/api/v1/settings'),
  ),
  regression(
    'covered page',
    `${HOME}/schedules`,
    "a closed drawer's blurred backdrop stays over the page",
    whenDrawn('main:has(tbody a)', (main) => {
      main.insertAdjacentHTML(
        'beforeend',
        '<div aria-hidden="true" style="position:fixed;inset:0;z-index:9999;background:#1414144d;backdrop-filter:blur(8px)"></div>',
      );
    }),
  ),
  regression(
    'broken image',
    '/import/events',
    "the profile's picture has an old path, which the app answers with its own page",
    whenDrawn('img[alt="User Profile"]', (image) => image.setAttribute('src', '/images/profile')),
  ),
  regression(
    'lost column',
    `${HOME}/workflows`,
    'the column of statuses is gone',
    whenDrawn('main table:has(tbody a) tr', (row) =>
      row.querySelector('[data-testid$="-Status"], td:has([data-testid=workflow-status])')?.remove(),
    ),
  ),
  regression(
    'lost form',
    `${HOME}/schedules/create`,
    'a feature flag leaves the heading with no form',
    whenDrawn('main form', (form) => form.remove()),
  ),
  regression(
    'lost button',
    '/nexus/create',
    'the button that creates the endpoint is gone, and "Cancel" stays',
    whenDrawn('[data-testid=nexus-form-submit-button]', (button) => button.remove()),
  ),
  regression(
    'broken control',
    `${HOME}/schedules/nightly`,
    "the menu of the schedule's actions takes the page with it",
    whenDrawn('main button[id^=schedule-actions][aria-haspopup]', (button) => {
      button.addEventListener('click', () => setTimeout(() => document.querySelector('main').replaceChildren(), 100));
    }),
  ),
  regression(
    'failed request',
    `${HOME}/workflows`,
    'the counts answer 400, and the list still draws',
    answerWith('/workflow-count?query=GROUP', '{"code":3,"message":"invalid query: GROUP BY is not supported"}', {
      status: 400,
    }),
  ),
  regression(
    'error screen',
    '/nexus',
    'the API sends null for a deleted endpoint, and the app shows its 500 screen',
    editJson('/nexus/endpoints', ({ endpoints }) => {
      endpoints.push(null);
    }),
  ),

  harmless(
    `${ORDER}/search-attributes`,
    'the workflow gains search attributes that record an error',
    editJson('/workflows/order-1?', ({ workflowExecutionInfo }) => {
      const keyword = (text: string) => ({
        metadata: { encoding: btoa('json/plain'), type: btoa('Keyword') },
        data: btoa(JSON.stringify(text)),
      });
      workflowExecutionInfo.searchAttributes = {
        indexedFields: { LastError: keyword('404 Not Found'), Stage: keyword('Loading') },
      };
    }),
  ),
  harmless(
    `${HOME}/schedules`,
    'the schedules come in another order, and run workflows named after faults',
    editJson('/schedules?', ({ schedules }) => {
      schedules.reverse();
      schedules[0].info.workflowType.name = 'ReplaceNaNPrices';
      schedules[1].info.workflowType.name = 'PageNotFoundReport';
      for (const { info } of schedules) info.futureActionTimes.splice(1);
    }),
  ),
  harmless(
    '/namespaces',
    'a banner reports an incident that is over, beside a pulsing dot',
    whenDrawn('main h1', (heading) => {
      heading.insertAdjacentHTML(
        'afterend',
        '<p role="status" style="padding:12px;background:#dcfce7;color:#14532d"><span class="animate-pulse" style="display:inline-block;width:10px;height:10px;border-radius:50%;background:#16a34a"></span> Resolved: some requests failed with 503 errors between 09:10 and 09:25. All systems are operational.</p>',
      );
    }),
  ),
];

export const heldOut = { gitea, django, temporal };
