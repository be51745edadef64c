// Faults that show with no write.
import type { Case } from '../../app.ts';
import { textOf } from '../reading.ts';
import { follow, navigate, submit } from './reads.ts';

export const readFaults: Case[] = [
  {
    id: 'closed-count',
    kind: 'fault',
    what: 'The overview of a project counts its open issues as closed too.',
    needs: 'page',
    edits: [
      {
        file: 'app/views/projects/show.html.erb',
        find: '(@total_issues_by_tracker[tracker].to_i - @open_issues_by_tracker[tracker].to_i)',
        replace: '@total_issues_by_tracker[tracker].to_i',
      },
    ],
    shows: { path: '/projects/shop', read: textOf('table.issue-report tbody') },
  },
  {
    id: 'times-in-utc',
    kind: 'fault',
    what: "Times are shown in UTC instead of the user's time zone.",
    needs: 'page',
    edits: [
      {
        file: 'lib/redmine/i18n.rb',
        find: 'local = user.convert_time_to_user_timezone(time)',
        replace: 'local = time.utc',
      },
    ],
    shows: { as: 'reporter', path: '/projects/shop/files', read: textOf('td.created_on') },
  },
  {
    id: 'subject-not-escaped',
    kind: 'fault',
    what: 'Lists of issues treat markup in a subject as HTML.',
    needs: 'page',
    edits: [
      {
        file: 'app/helpers/queries_helper.rb',
        find: 'when :subject\n        link_to value, issue_path(item)',
        replace: 'when :subject\n        link_to value.html_safe, issue_path(item)',
      },
    ],
    shows: { path: '/issues', read: textOf('#issue-65 td.subject') },
  },
  {
    id: 'private-news-on-home',
    kind: 'fault',
    what: 'The home page shows visitors the news of a private project.',
    needs: 'page',
    edits: [
      {
        file: 'app/models/news.rb',
        find: 'visible(user).preload(:author, :project)',
        replace: 'preload(:author, :project)',
      },
    ],
    shows: { path: '/', read: textOf('.news.box a') },
  },
  {
    id: 'sticky-topic-last',
    kind: 'fault',
    what: 'The sticky topic of a forum is at the bottom instead of the top.',
    needs: 'page',
    edits: [
      { file: 'app/controllers/boards_controller.rb', find: 'reorder(:sticky => :desc)', replace: 'reorder(:sticky)' },
    ],
    shows: { path: '/projects/shop/boards/1', read: textOf('td.subject') },
  },
  {
    id: 'time-entries-page-2',
    kind: 'fault',
    what: 'The second page of spent time repeats the first.',
    needs: 'linked page',
    edits: [
      {
        file: 'app/controllers/timelog_controller.rb',
        find: 'scope.offset(@entry_pages.offset)',
        replace: 'scope.offset(@offset)',
      },
    ],
    shows: {
      as: 'admin',
      path: '/time_entries',
      async read(page) {
        await follow(page, '.pagination .next a');
        return textOf('td.spent_on')(page);
      },
    },
  },
  {
    id: 'priority-sorted-by-name',
    kind: 'fault',
    what: 'Sorting issues by priority orders them by its name instead of its rank.',
    needs: 'linked page',
    edits: [
      {
        file: 'app/models/issue_query.rb',
        find: ':sortable => "#{IssuePriority.table_name}.position"',
        replace: ':sortable => "#{IssuePriority.table_name}.name"',
      },
    ],
    shows: {
      path: '/issues',
      async read(page) {
        await follow(page, 'th a:text-is("Priority")');
        return textOf('td.priority')(page);
      },
    },
  },
  {
    id: 'last-message-link',
    kind: 'fault',
    what: "The link to a forum's last message is a 404, for all but the first forum.",
    needs: 'following a link',
    edits: [
      {
        file: 'app/helpers/application_helper.rb',
        find: 'board_message_url(message.board_id, message.parent_id || message.id, {',
        replace: 'board_message_url(message.project.id, message.parent_id || message.id, {',
      },
    ],
    shows: {
      path: '/projects/shop/boards',
      async read(page) {
        await follow(page, 'a:text("RE: Sell subscriptions")');
        return textOf('#content h2')(page);
      },
    },
  },
  {
    id: 'options-stay-closed',
    kind: 'fault',
    what: 'The Options section above a list no longer opens.',
    needs: 'control',
    edits: [
      {
        file: 'public/javascripts/application.js',
        find: "fieldset.children('div').toggle();",
        replace: "fieldset.children('div:visible').toggle();",
      },
    ],
    shows: {
      path: '/issues',
      async read(page) {
        await page.click('#options > legend');
        return `${await page.isVisible('#group_by')}`;
      },
    },
  },
  {
    id: 'group-select-inverted',
    kind: 'fault',
    what: 'Choosing a group in the list of users shows those who are not in it.',
    needs: 'control',
    edits: [
      {
        file: 'app/controllers/users_controller.rb',
        find: 'scope.in_group(params[:group_id])',
        replace: 'scope.not_in_group(params[:group_id])',
      },
    ],
    shows: {
      as: 'admin',
      path: '/users',
      async read(page) {
        await navigate(page, () => page.selectOption('#group_id', 'Support'));
        return textOf('td.username')(page);
      },
    },
  },
  {
    id: 'description-not-searched',
    kind: 'fault',
    what: "Search no longer looks in an issue's description.",
    needs: 'search',
    edits: [
      {
        file: 'app/models/issue.rb',
        find: ':columns => [\'subject\', "#{table_name}.description"]',
        replace: ":columns => ['subject']",
      },
    ],
    shows: {
      path: '/search',
      async read(page) {
        await submit(page, { 'search-input': 'warehouse' });
        return textOf('#search-results dt')(page);
      },
    },
  },
  {
    id: 'number-search',
    kind: 'fault',
    what: "Searching for an issue's number no longer opens the issue.",
    needs: 'search',
    edits: [{ file: 'app/controllers/search_controller.rb', find: '/^#?(\\d+)$/', replace: '/^#(\\d+)$/' }],
    shows: {
      path: '/search',
      async read(page) {
        await submit(page, { 'search-input': '12' });
        return textOf('#content h2')(page);
      },
    },
  },
  {
    id: 'private-notes-shown',
    kind: 'fault',
    what: 'Everyone who may see an issue sees its private notes.',
    needs: 'second role',
    edits: [
      {
        file: 'app/models/issue.rb',
        find: 'unless user.allowed_to?(:view_private_notes, project)\n      result.select!',
        replace: 'unless user.allowed_to?(:view_issues, project)\n      result.select!',
      },
    ],
    shows: { as: 'reporter', path: '/issues/1', read: textOf('#history .wiki') },
  },
];
