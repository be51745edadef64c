// Faults that show only after data has been changed.
import type { Case } from '../../app.ts';
import { textOf } from '../reading.ts';
import { follow, submit } from './reads.ts';

export const writeFaults: Case[] = [
  {
    id: 'news-summary-lost',
    kind: 'fault',
    what: 'The summary of a news item is not saved.',
    needs: 'submit',
    edits: [
      {
        file: 'app/models/news.rb',
        find: "safe_attributes 'title', 'summary', 'description'",
        replace: "safe_attributes 'title', 'description'",
      },
    ],
    shows: {
      as: 'admin',
      path: '/projects/shop/news/new',
      async read(page) {
        await submit(page, { news_title: 'Sale', news_summary: 'Ends on Friday', news_description: 'All mugs.' });
        await follow(page, 'h3 a:text-is("Sale")');
        return textOf('#content p > em')(page);
      },
    },
  },
  {
    id: 'hours-cut-off',
    kind: 'fault',
    what: 'Logged time loses its fraction of an hour.',
    needs: 'submit',
    edits: [{ file: 'app/models/time_entry.rb', find: '(h.to_hours || h)', replace: '(h.to_hours&.floor || h)' }],
    shows: {
      as: 'admin',
      path: '/projects/shop/time_entries/new',
      async read(page) {
        await page.selectOption('#time_entry_activity_id', 'Design');
        await submit(page, { time_entry_hours: '2.5' });
        return textOf('tbody tr:first-child td.hours')(page);
      },
    },
  },
  {
    id: 'edit-wipes-category',
    kind: 'fault',
    what: 'Editing an issue clears its category.',
    needs: 'submit',
    edits: [
      {
        file: 'app/views/issues/_attributes.html.erb',
        find: "{:include_blank => true, :required => @issue.required_attribute?('category_id')}",
        replace:
          "{:include_blank => true, :selected => params[:category_id], :required => @issue.required_attribute?('category_id')}",
      },
    ],
    shows: {
      as: 'admin',
      path: '/issues/66/edit',
      async read(page) {
        await submit(page, { issue_subject: 'Keep the cart for later' });
        return textOf('.attributes .category')(page);
      },
    },
  },
  {
    id: 'new-document-500',
    kind: 'fault',
    what: 'Adding a document answers 500.',
    needs: 'submit',
    edits: [
      {
        file: 'app/controllers/documents_controller.rb',
        find: 'flash[:notice] = l(:notice_successful_create)',
        replace: 'flash[:notice] = l(:notice_successful_create, :name => @document.name)',
      },
    ],
    shows: {
      as: 'admin',
      path: '/projects/shop/documents/new',
      async read(page) {
        await submit(page, { document_title: 'Price rules' });
        return textOf('h1')(page);
      },
    },
  },
  {
    id: 'reply-becomes-topic',
    kind: 'fault',
    what: 'A reply in a forum is saved as a new topic.',
    needs: 'submit',
    edits: [
      {
        file: 'app/controllers/messages_controller.rb',
        find: '@topic.children << @reply',
        replace: '@board.messages << @reply',
      },
    ],
    shows: {
      as: 'reporter',
      path: '/boards/1/topics/2',
      async read(page) {
        await page.click('a:text-is("Reply")');
        await submit(page, { message_content: 'Use the test card.' });
        await page.goto('/projects/shop/boards/1');
        return textOf('td.subject')(page);
      },
    },
  },
  {
    id: 'wiki-comment-lost',
    kind: 'fault',
    what: "The comment on a wiki edit is missing from the page's history.",
    needs: 'submit',
    edits: [
      {
        file: 'app/controllers/wiki_controller.rb',
        find: '@content.comments = content_params[:comments]',
        replace: '@content.comments = content_params[:comment]',
      },
    ],
    shows: {
      as: 'admin',
      path: '/projects/shop/wiki/Releasing/edit',
      async read(page) {
        await submit(page, { content_text: 'Ask Maria.', content_comments: 'Shorten it' });
        await page.goto('/projects/shop/wiki/Releasing/history');
        return textOf('td.comments')(page);
      },
    },
  },
  {
    id: 'wrong-comment-deleted',
    kind: 'fault',
    what: 'Deleting a comment on a news item always deletes the first one.',
    needs: 'delete',
    edits: [
      {
        file: 'app/controllers/comments_controller.rb',
        find: '@news.comments.find(params[:comment_id])',
        replace: '@news.comments.find_by(params[:comment_id])',
      },
    ],
    shows: {
      as: 'admin',
      path: '/news/1',
      async read(page) {
        await follow(page, '#comments .icon-del >> nth=1');
        return textOf('#comments .wiki')(page);
      },
    },
  },
  {
    id: 'category-takes-issues',
    kind: 'fault',
    what: 'Deleting a category deletes its issues too.',
    needs: 'delete',
    edits: [
      { file: 'app/models/issue_category.rb', find: ':dependent => :nullify', replace: ':dependent => :destroy' },
    ],
    shows: {
      as: 'admin',
      path: '/projects/shop/settings/categories',
      async read(page) {
        await follow(page, 'tr:has-text("Catalog") .icon-del');
        await follow(page, '#content [type=submit]');
        await page.goto('/projects/shop');
        return textOf('table.issue-report tbody')(page);
      },
    },
  },
  {
    id: 'due-before-start',
    kind: 'fault',
    what: "An issue's due date can be changed to a day before its start.",
    needs: 'invalid input',
    edits: [
      {
        file: 'app/models/issue.rb',
        find: '(start_date_changed? || due_date_changed?) && due_date < start_date',
        replace: 'start_date_changed? && due_date < start_date',
      },
    ],
    shows: {
      as: 'admin',
      path: '/issues/66/edit',
      async read(page) {
        await submit(page, { issue_due_date: '2024-01-03' });
        return textOf('#errorExplanation, #flash_notice')(page);
      },
    },
  },
];
