import type { Case } from '../../app.ts';
import { textOf } from '../reading.ts';

export const harmless: Case[] = [
  {
    id: 'reworded-labels',
    kind: 'harmless',
    what: 'Five labels are reworded.',
    edits: [
      {
        file: 'config/locales/en.yml',
        find: '  label_issue_view_all: View all issues\n',
        replace: '  label_issue_view_all: Browse issues\n',
      },
      {
        file: 'config/locales/en.yml',
        find: '  label_news_latest: Latest news\n',
        replace: "  label_news_latest: What's new\n",
      },
      {
        file: 'config/locales/en.yml',
        find: '  label_spent_time: Spent time\n',
        replace: '  label_spent_time: Time logged\n',
      },
      {
        file: 'config/locales/en.yml',
        find: '  field_assigned_to: Assignee\n',
        replace: '  field_assigned_to: Owner\n',
      },
      { file: 'config/locales/en.yml', find: '  button_apply: Apply\n', replace: '  button_apply: Show results\n' },
    ],
    shows: { path: '/projects/shop', read: textOf('#content h3') },
  },
  {
    id: 'members-as-list',
    kind: 'harmless',
    what: "A project's members are a list under each role, instead of one line for each role.",
    edits: [
      {
        file: 'app/views/projects/_members_box.html.erb',
        find: '<p><span class="label"><%= role %>:</span> <%= @principals_by_role[role].sort.collect{|p| link_to_principal(p, :class => p.is_a?(Group) ? \'icon icon-group\' : nil)}.join(", ").html_safe %></p>',
        replace:
          '<section>\n        <h4><%= role %></h4>\n        <ul style="display: flex; gap: 1em; padding: 0; list-style: none">\n          <% @principals_by_role[role].sort.each do |member| %>\n            <li><%= link_to_principal(member, :class => "icon icon-#{member.is_a?(Group) ? \'group\' : \'user\'}") %></li>\n          <% end %>\n        </ul>\n      </section>',
      },
    ],
    shows: { path: '/projects/shop', read: textOf('.members.box') },
  },
  {
    id: 'author-column',
    kind: 'harmless',
    what: 'Lists of issues get a column for the author.',
    edits: [
      {
        file: 'config/settings.yml',
        find: '  - subject\n  - assigned_to\n',
        replace: '  - subject\n  - author\n  - assigned_to\n',
      },
    ],
    shows: { path: '/issues', read: textOf('table.issues th') },
  },
  {
    id: 'footer-links',
    kind: 'harmless',
    what: 'The footer gets links to the news and the activity.',
    edits: [
      {
        file: 'app/views/layouts/base.html.erb',
        find: '<div id="footer">',
        replace:
          '<div id="footer">\n    <%= link_to l(:label_news_plural), news_index_path %> | <%= link_to l(:label_activity), activity_path %> |',
      },
    ],
    shows: { path: '/', read: textOf('#footer') },
  },
  {
    id: 'optional-files-field',
    kind: 'harmless',
    what: 'The form that edits a document gets an optional field for more files.',
    edits: [
      {
        file: 'app/views/documents/_form.html.erb',
        find: '<% if @document.new_record? %>',
        replace: '<% if @document.new_record? || @document.attachments_editable? %>',
      },
      {
        file: 'app/controllers/documents_controller.rb',
        find: 'def update\n',
        replace: 'def update\n    @document.save_attachments(params[:attachments])\n',
      },
    ],
    shows: { as: 'admin', path: '/documents/1/edit', read: textOf('#content label') },
  },
  {
    id: 'menu-reordered',
    kind: 'harmless',
    what: "The wiki and the issues move to the front of a project's menu.",
    edits: [
      {
        file: 'lib/redmine/preparation.rb',
        find: "        menu.push :wiki, {:controller => 'wiki', :action => 'show', :id => nil},\n",
        replace:
          "        menu.push :wiki, {:controller => 'wiki', :action => 'show', :id => nil},\n                  :after => :issues,\n",
      },
      {
        file: 'lib/redmine/preparation.rb',
        find: "menu.push :issues, {:controller => 'issues', :action => 'index'},\n",
        replace:
          "menu.push :issues, {:controller => 'issues', :action => 'index'},\n                  :after => :overview,\n",
      },
    ],
    shows: { path: '/projects/shop', read: textOf('#main-menu > ul > li') },
  },
  {
    id: 'date-format',
    kind: 'harmless',
    what: 'Dates read "Feb 23, 2024" instead of "02/23/2024".',
    edits: [{ file: 'config/locales/en.yml', find: 'default: "%m/%d/%Y"', replace: 'default: "%b %-d, %Y"' }],
    shows: { path: '/projects/shop/files', read: textOf('td.created_on') },
  },
  {
    id: 'relations-moved',
    kind: 'harmless',
    what: "An issue's related issues move above its description.",
    edits: [
      {
        file: 'app/views/issues/show.html.erb',
        find: '<% if @relations.present? || User.current.allowed_to?(:manage_issue_relations, @project) %>\n<hr />\n<div id="relations">\n<%= render :partial => \'relations\' %>\n</div>\n<% end %>\n',
        replace: '',
      },
      {
        file: 'app/views/issues/show.html.erb',
        find: '<% if @issue.description? %>',
        replace:
          '<% if @relations.present? || User.current.allowed_to?(:manage_issue_relations, @project) %>\n<hr />\n<div id="relations">\n<%= render :partial => \'relations\' %>\n</div>\n<% end %>\n\n<% if @issue.description? %>',
      },
    ],
    shows: { path: '/issues/1', read: textOf('.issue.details p > strong') },
  },
];
