import {
  addStyle,
  append,
  asset,
  delay,
  edit,
  fill,
  prepend,
  remove,
  replaceText,
  reverseRows,
  serveInstead,
} from '../plants.ts';
import { harmless, regression, withControls } from './case.ts';

const SHORT_SPINNER = `<p id="totals" role="progressbar" aria-busy="true">Loading…</p>
  <script>setTimeout(() => { totals.outerHTML = '<p>3 groups have 12 members.</p>'; }, 1200)</script>`;

export const django = [
  regression(
    'error screen',
    '/admin/auth/user/2/change/',
    "Django's traceback page comes with 200",
    serveInstead('/crash'),
  ),
  regression(
    'soft not-found',
    '/admin/auth/group/1/change/',
    'the record is missing, in German',
    fill('title', 'Seite nicht gefunden'),
    fill('#content', '<h1>Seite nicht gefunden</h1><p>Die angeforderte Seite konnte leider nicht gefunden werden.</p>'),
  ),
  regression('soft forbidden', '/admin/auth/user/add/', "Django's 403 page comes with 200", serveInstead('/forbidden')),
  regression(
    'bad value',
    '/admin/auth/user/2/history/',
    'the dates read "Invalid Date"',
    fill('#change-history tbody th', 'Invalid Date'),
  ),
  regression(
    'bad value',
    '/admin/redirects/redirect/',
    'a column reads "[object Object]"',
    fill('td.field-new_path', '[object Object]'),
  ),
  regression(
    'raw template',
    '/admin/',
    'the greeting is a template',
    fill('#user-tools strong', '{{ user.get_short_name }}'),
  ),
  regression('empty frame', '/admin/sites/site/1/change/', 'the content block is empty', fill('#content', '')),
  regression(
    'lost styles',
    '/admin/auth/',
    'the main stylesheet is empty',
    asset('/static/admin/css/base.css', () => ''),
  ),
  regression(
    'lazy broken image',
    '/admin/flatpages/flatpage/1/change/',
    'a preview far down is missing',
    append(
      '#content-main',
      '<div style="height:4000px"></div><h2>Preview</h2><img loading="lazy" src="/media/about.png" alt="Preview" width="320" height="180">',
    ),
  ),
  regression('emptied list', '/admin/auth/group/', 'the table of groups has no rows', fill('#result_list tbody', '')),
  regression(
    'lost column',
    '/admin/auth/user/',
    'the column of addresses is gone',
    remove('.column-email'),
    remove('.field-email'),
  ),
  regression('lost form', '/admin/password_change/', 'the form is gone', remove('#content-main form')),
  regression('lost button', '/admin/redirects/redirect/add/', 'the save buttons are gone', remove('.submit-row')),
  regression('lost heading', '/admin/sites/site/', 'the heading is gone', remove('#content > h1')),
  regression(
    'broken control',
    '/admin/auth/user/2/password/',
    'a button blanks the page',
    prepend(
      '#content-main',
      '<button type="button" class="button" onclick="document.body.replaceChildren()">Show the rules</button>',
    ),
  ),
  regression(
    'error screen',
    '/admin/redirects/redirect/1/change/',
    'a Python traceback is the content',
    fill(
      '#content',
      `<pre>Traceback (most recent call last):
  File "/srv/shop/admin.py", line 41, in get_form
    site = request.site
AttributeError: 'WSGIRequest' object has no attribute 'site'</pre>`,
    ),
  ),
  regression(
    'soft forbidden',
    '/admin/',
    'the user has lost every permission',
    fill('#content-main', '<p>You don’t have permission to view or edit anything.</p>'),
  ),
  regression(
    'raw template',
    '/admin/auth/user/3/delete/',
    'the question is a template',
    fill(
      '#content > p',
      '{% blocktranslate %}Are you sure you want to delete the {{ object_name }} “{{ escaped_object }}”?{% endblocktranslate %}',
    ),
  ),
  regression(
    'covered page',
    '/admin/sites/site/',
    'the side bar spreads over the page',
    addStyle(
      '#nav-sidebar { position: fixed; inset: 0; z-index: 99; margin: 0; max-height: none; background: #fff } #nav-sidebar > * { display: none }',
    ),
  ),
  regression(
    'broken image',
    '/admin/auth/user/',
    'the icons are cut short',
    asset('/static/admin/img/icon-no.svg', (image) => image.slice(0, 40)),
  ),
  regression('lost field', '/admin/flatpages/flatpage/add/', 'the content field is gone', remove('.field-content')),
  regression(
    'lost navigation',
    '/admin/flatpages/flatpage/',
    'the side bar is gone',
    remove('#nav-sidebar'),
    remove('#toggle-nav-sidebar'),
  ),
  regression(
    'script error',
    '/admin/auth/group/add/',
    'a script that another needs is left out',
    remove('script[src$="SelectBox.js"]'),
  ),

  harmless(
    '/admin/auth/user/',
    'users whose names look like bad values',
    replaceText('>Ada<', '>Nan<'),
    replaceText('>Bo<', '>Null<'),
  ),
  harmless('/admin/redirects/redirect/', 'the rows are in another order', reverseRows()),
  harmless(
    '/admin/flatpages/flatpage/',
    'pages named after errors',
    replaceText('>About<', '>Page not found<'),
    replaceText('>/about/<', '>/404/<'),
  ),
  harmless(
    '/admin/flatpages/flatpage/1/change/',
    'a template is being edited',
    fill('textarea', 'Hello {{ user.name }}, {% if total %}you owe {{ total }}{% endif %}'),
  ),
  harmless(
    '/admin/sites/site/1/change/',
    'a new field',
    append(
      'fieldset.module',
      '<div class="form-row"><label for="owner">Owner:</label><input id="owner" name="owner" class="vTextField"></div>',
    ),
  ),
  harmless(
    '/admin/auth/group/',
    'a spinner that ends',
    edit('#content > h1', (heading) => heading.after(SHORT_SPINNER, { html: true })),
  ),
  harmless('/admin/auth/', 'a slow answer', delay(2500)),
  harmless('/admin/auth/user/2/change/', 'the user was renamed', replaceText(/\bada\b/g, 'adaeze')),
  harmless(
    '/admin/auth/user/2/history/',
    'a history entry names a bad value',
    replaceText('Changed First name.', 'Changed First name, which the import had left undefined.'),
  ),
  harmless(
    '/admin/',
    'other recent actions',
    fill(
      '#recent-actions-module .actionlist',
      '<li class="addlink"><a href="/admin/auth/group/1/change/">Editors</a><br><span class="mini quiet">Group</span></li>',
    ),
  ),
  harmless(
    '/admin/password_change/',
    'a warning about maintenance',
    edit('#content', (content) =>
      content.before(
        '<ul class="messagelist"><li class="warning" role="alert">The site will be unavailable on Sunday from 02:00 to 03:00.</li></ul>',
        { html: true },
      ),
    ),
  ),
  withControls(
    harmless(
      '/admin/auth/group/',
      'a button that opens a help dialog',
      prepend(
        '#content-main',
        '<button type="button" class="button" onclick="this.nextElementSibling.showModal()">Help</button><dialog><p>A group gives its members permissions.</p><form method="dialog"><button>Close</button></form></dialog>',
      ),
    ),
  ),
];
