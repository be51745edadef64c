import type { Case } from '../../app.ts';
import { textOf } from '../reading.ts';

const START = '/doku.php?id=start';
const USER_MANAGER = 'lib/plugins/usermanager/admin.php';
const PAGE_INFO = '<div class="docInfo"><?php tpl_pageinfo() ?></div>';

const changes: Omit<Case, 'kind'>[] = [
  {
    id: 'history-reworded',
    what: '"Old revisions" is now "Page history", with a new introduction, and "Sitemap" is "All pages".',
    edits: [
      { file: 'inc/lang/en/lang.php', find: "= 'Old revisions';", replace: "= 'Page history';" },
      { file: 'inc/lang/en/lang.php', find: "= 'Sitemap';", replace: "= 'All pages';" },
      { file: 'inc/lang/en/revisions.txt', find: 'Old Revisions', replace: 'Page history' },
      {
        file: 'inc/lang/en/revisions.txt',
        find: 'These are the older revisons of the current document.',
        replace: 'Every saved version is listed here, newest first.',
      },
    ],
    shows: { path: `${START}&do=revisions`, read: textOf('.page h1') },
  },
  {
    id: 'site-menu-reordered',
    what: 'The sitemap comes first in the site menu.',
    edits: [
      {
        file: 'inc/Menu/SiteMenu.php',
        find: "'Recent',\n        'Media',\n        'Index'",
        replace: "'Index',\n        'Recent',\n        'Media'",
      },
    ],
    shows: { path: START, read: textOf('#dokuwiki__sitetools li') },
  },
  {
    id: 'dates-with-month-names',
    what: 'Dates read "08 Jan 2024, 09:12" instead of "2024/01/08 09:12".',
    edits: [{ file: 'conf/dokuwiki.php', find: "'%Y/%m/%d %H:%M'", replace: "'%d %b %Y, %H:%M'" }],
    shows: { path: START, read: textOf('.docInfo') },
  },
  {
    id: 'page-info-moved-to-footer',
    what: 'The line on the last change moves from the article to the footer.',
    edits: [
      { file: 'lib/tpl/dokuwiki/main.php', find: PAGE_INFO, replace: '' },
      {
        file: 'lib/tpl/dokuwiki/tpl_footer.php',
        find: '<div class="buttons">',
        replace: `${PAGE_INFO}\n    <div class="buttons">`,
      },
    ],
    shows: { path: START, read: textOf('footer') },
  },
  {
    id: 'role-column-added',
    what: 'The list of users has a new column that tells administrators from members.',
    edits: [
      {
        file: USER_MANAGER,
        find: '<th>".$this->lang["user_groups"]."</th>");',
        replace: '<th>".$this->lang["user_groups"]."</th><th>Role</th>");',
      },
      {
        file: USER_MANAGER,
        find: `$this->htmlFilter('grps')."\\" /></td>");`,
        replace: `$this->htmlFilter('grps')."\\" /></td><td></td>");`,
      },
      {
        file: USER_MANAGER,
        find: 'hsc($groups)."</td>");',
        replace: `hsc($groups)."</td><td>".(in_array('admin', $grps) ? 'Administrator' : 'Member')."</td>");`,
      },
      { file: USER_MANAGER, find: 'colspan=\\"5\\"', replace: 'colspan=\\"6\\"' },
    ],
    shows: { as: 'admin', path: `${START}&do=admin&page=usermanager`, read: textOf('tr.user_info') },
  },
  {
    id: 'recent-changes-as-cards',
    what: 'Recent changes are shown as cards instead of a list.',
    edits: [
      { file: 'inc/Ui/Recent.php', find: "addTagOpen('ul');", replace: "addTagOpen('section')->addClass('cards');" },
      { file: 'inc/Ui/Recent.php', find: "addTagClose('ul');", replace: "addTagClose('section');" },
      {
        file: 'inc/Ui/Recent.php',
        find: "addTagOpen('li')",
        replace: "addTagOpen('article')->attr('style', 'border: 1px solid #ccc; margin: 8px 0; padding: 8px')",
      },
      { file: 'inc/Ui/Recent.php', find: "addTagClose('li');", replace: "addTagClose('article');" },
    ],
    shows: { path: `${START}&do=recent`, read: textOf('#dw__recent article') },
  },
  {
    id: 'conduct-link-added',
    what: 'The footer has a new link to the code of conduct.',
    edits: [
      {
        file: 'lib/tpl/dokuwiki/tpl_footer.php',
        find: '<div class="buttons">',
        replace: `<p><?php tpl_link(wl('handbook:conduct'), 'Code of conduct') ?></p>\n    <div class="buttons">`,
      },
    ],
    shows: { path: START, read: textOf('footer') },
  },
];

export const harmless: Case[] = changes.map((change) => ({ ...change, kind: 'harmless' }));
