import type { Case } from '../../app.ts';
import { textOf } from '../reading.ts';

const ISSUE = 'app/views/issues/show.html.erb';
const STATUS_ROW = "  rows.left l(:field_status), @issue.status.name, :class => 'status'\n";
const PROGRESS_ROW = `  unless @issue.disabled_core_fields.include?('done_ratio')
    rows.right l(:field_done_ratio), progress_bar(@issue.done_ratio, :legend => "#{@issue.done_ratio}%"), :class => 'progress'
  end
`;

const changes: Omit<Case, 'kind'>[] = [
  {
    id: 'tracker-totals-row',
    what: "The table of issues on a project's overview gains a row that sums up all trackers.",
    edits: [
      {
        file: 'app/views/projects/show.html.erb',
        find: '</tbody>',
        replace: `</tbody>
      <% open, total = [@open_issues_by_tracker, @total_issues_by_tracker].map {|counts| @trackers.sum {|t| counts[t].to_i}} %>
      <tfoot>
        <tr><th scope="row"><%= l(:label_total) %></th><td><%= open %></td><td><%= total - open %></td><td class="total"><%= total %></td></tr>
      </tfoot>`,
      },
    ],
    shows: { path: '/projects/shop', read: textOf('table.issue-report tr') },
  },
  {
    id: 'progress-under-status',
    what: "An issue's progress bar moves to the left column, under its status.",
    edits: [
      { file: ISSUE, find: PROGRESS_ROW, replace: '' },
      { file: ISSUE, find: STATUS_ROW, replace: STATUS_ROW + PROGRESS_ROW.replace('rows.right', 'rows.left') },
    ],
    shows: { path: '/issues/1', read: textOf('.attributes .label') },
  },
  {
    id: 'page-titles-with-dots',
    what: 'The parts of the title in the browser\'s tab are joined by "·", and the search box says what it searches.',
    edits: [
      {
        file: 'app/helpers/application_helper.rb',
        find: "title.reject(&:blank?).join(' - ')",
        replace: "title.reject(&:blank?).join(' · ')",
      },
      {
        file: 'app/views/layouts/base.html.erb',
        find: "text_field_tag 'q', @question, :size => 20,",
        replace: "text_field_tag 'q', @question, :size => 20, :placeholder => 'Issues, wiki, news…',",
      },
    ],
    shows: { path: '/projects/shop', read: (page) => page.title() },
  },
];

export const moreHarmless: Case[] = changes.map((change) => ({ ...change, kind: 'harmless' }));
