# A small software company's tracker. Everything happens on fixed days in 2024, so two installs hold the same data.
require 'active_support/testing/time_helpers'
include ActiveSupport::Testing::TimeHelpers

START = Time.utc(2024, 1, 8, 8, 30)

# Runs the block as `user`, `day` days after the start. Some of the hours fall on another date in the users' time zones.
def on(day, user)
  User.current = user
  travel_to START + day.days + (day * 317 % 900).minutes
  yield
end

def date(day) = START.to_date + day

def create_user(login, name, zone, **attributes)
  firstname, lastname = name.split
  user = User.find_or_initialize_by(login: login)
  user.update!(firstname: firstname, lastname: lastname, mail: "#{login}@example.test", language: 'en',
               password: "#{login}-pass-1", must_change_passwd: false, **attributes)
  user.pref.update!(time_zone: zone)
  user.atom_key
  user
end

travel_to START
Redmine::DefaultData::Loader.load('en')
{ app_title: 'Harbor & Pine', welcome_text: "h2. Welcome\n\nReport bugs in *Web Shop*. Read the [[shop:Setup]] page first.",
  login_required: '0', self_registration: '0', lost_password: '0', gravatar_enabled: '0', notified_events: [],
  text_formatting: 'textile', default_language: 'en', activity_days_default: '3650', cross_project_issue_relations: '1',
  enabled_scm: [], default_projects_modules: %w[issue_tracking time_tracking news documents files wiki boards calendar gantt] }
  .each { |name, value| Setting[name] = value }

admin = create_user('admin', 'Ada Lindqvist', 'Berlin', admin: true)
maria = create_user('maria', 'Maria Muñoz', 'Eastern Time (US & Canada)')
dev = create_user('dev', 'Devi Raman', 'Tokyo')
tom = create_user('tom', "Tom O'Neill", 'London')
reporter = create_user('reporter', 'Rita Becker', 'Pacific Time (US & Canada)')
create_user('former', 'Frank Olsen', 'Berlin', status: User::STATUS_LOCKED)
Group.create!(name: 'Support', users: [tom, reporter])
Group.create!(name: 'Engineering', users: [dev, tom, maria])
manager_role, developer_role, reporter_role = Role.givable.to_a

browser = IssueCustomField.create!(name: 'Browser', field_format: 'list', possible_values: %w[Firefox Chrome Safari],
                                   is_for_all: true, is_filter: true, trackers: Tracker.all)
customer = IssueCustomField.create!(name: 'Customer', field_format: 'string', is_for_all: true, is_filter: true,
                                    searchable: true, trackers: Tracker.all)

shop = Project.create!(name: 'Web Shop', identifier: 'shop', homepage: 'https://shop.example.test',
                       description: 'The storefront: catalog, cart & *checkout*.')
mobile = Project.create!(name: 'Mobile App', identifier: 'mobile', parent: shop, description: 'The shop for phones.')
handbook = Project.create!(name: 'Handbook', identifier: 'handbook', description: 'How we work, for "new" people.')
payroll = Project.create!(name: 'Payroll', identifier: 'payroll', is_public: false, description: 'Salaries and contracts.')
{ shop => { maria => manager_role, dev => developer_role, tom => developer_role, reporter => reporter_role },
  mobile => { maria => manager_role, dev => developer_role, tom => reporter_role },
  handbook => { tom => manager_role, dev => developer_role, reporter => reporter_role },
  payroll => { maria => manager_role, admin => manager_role, tom => developer_role } }.each do |project, members|
  members.each { |user, role| Member.create!(project: project.reload, user: user, roles: [role]) }
end

[[shop, '1.0', 45, 'First public release'], [shop, '1.1', 120, 'Coupons & gift cards'], [shop, '2.0', 240, 'New checkout'],
 [mobile, 'Beta', 150, 'For invited customers'], [payroll, 'Year end', 350, 'Tax forms']].each do |project, name, day, text|
  Version.create!(project: project, name: name, effective_date: date(day), description: text)
end
%w[Cart Catalog Payments].each { |name| IssueCategory.create!(project: shop, name: name) }

SUBJECTS = {
  shop => ['Cart total ignores the coupon', 'Search for "C++ books" finds nothing', 'Product names show <b> tags',
           'Add gift cards', 'Invoice PDF cuts off long addresses', 'Terms & conditions link is dead',
           'Checkout fails above 100 items', 'Sort the catalog by price', 'VAT is rounded twice', 'Wish list for guests',
           'Password reset mail arrives late', 'Stock count goes below zero', 'Show delivery dates', 'Refund only part of an order',
           'Thumbnails are blurry', 'Export orders as CSV', 'Newsletter box covers the footer', 'Accept bank transfers',
           'Umlauts break the address form (Müller)', 'A 50% discount is shown as 5%', 'Remember the last address',
           'Category menu is slow', 'Compare two products', 'Order history misses cancelled orders', 'Rate a product',
           'Shipping costs for islands', 'Cart empties after sign-in', 'Translate the size chart', 'Duplicate order on double click',
           'Filter by brand', 'Card form rejects spaces', 'Print a packing slip', 'Sitemap lists hidden products',
           'Bundle offers', 'Currency symbol is on the wrong side', 'Track a parcel', 'Zoom does not close with Escape',
           'Loyalty points', 'Coupon codes are case sensitive', 'Back-in-stock alerts', 'Fraud check blocks a good customer',
           'Pick up in store', 'Footer shows a raw <br> tag', 'Save the cart for later'],
  mobile => ['App crashes on rotation', 'Scan a barcode', 'Push messages arrive twice', 'Dark mode', 'Offline cart',
             'Keyboard hides the pay button', 'Sign in with a fingerprint', 'Tablet layout', 'Splash screen hangs', 'Share a product'],
  handbook => ['Describe the on-call duty', 'Holiday rules are out of date', 'Add a glossary', 'Checklist for the first day',
               'Explain travel expenses', 'Broken images in the style guide'],
  payroll => ['Raise for the support team', 'Overtime is paid twice', 'Contract for the new designer', 'Bonus plan',
              'Pension report is late', 'Move to monthly payslips']
}.freeze
DETAILS = ["Steps:\n\n# Open the page\n# Enter @qty > 3 && price < 10@\n# Press *Save*", 'A customer wrote: "it worked last week".',
           "The log shows:\n\n<pre>Timeout in <main> after 30s</pre>", 'Agreed in the weekly meeting. See #1 and [[shop:Setup]].',
           'Needed before the warehouse moves.'].freeze
NOTES = ['I can reproduce this on staging.', 'Waiting for an answer from the supplier.', 'Looks related to #2.',
         'The fix needs a review, _please_.'].freeze
trackers, statuses, priorities = Tracker.sorted.to_a, IssueStatus.sorted.to_a, IssuePriority.active.to_a
activities = TimeEntryActivity.shared.to_a
random = Random.new(7)

plan = SUBJECTS.flat_map { |project, subjects| subjects.each_with_index.map { |subject, index| [project, subject, index.fdiv(subjects.size)] } }
plan.sort_by.with_index { |(_, _, position), index| [position, index] }.each_with_index do |(project, subject), index|
  workers = project.reload.users.sorted.select { |user| user.allowed_to?(:edit_issues, project) }
  author = project.users.sorted.to_a.sample(random: random)
  worker = workers.sample(random: random)
  day = 2 + index * 2
  issue = on(day, author) do
    Issue.create!(project: project, subject: subject, author: author, description: DETAILS[index % 5],
                  tracker: trackers[[0, 0, 1, 1, 2].sample(random: random)], priority: priorities[[0, 1, 1, 1, 2, 3].sample(random: random)],
                  assigned_to: (worker unless index % 6 == 5), category: project.issue_categories.to_a.sample(random: random),
                  fixed_version: (project.versions.sorted.to_a.sample(random: random) unless index % 4 == 3),
                  start_date: date(day), due_date: (date(day + 10 + index % 9) unless index % 3 == 2),
                  estimated_hours: ([2, 3.5, 8, 13].sample(random: random) unless index % 5 == 4), is_private: index % 19 == 12,
                  custom_field_values: { browser.id => browser.possible_values[index % 4], customer.id => ['Acme & Sons', '', 'Globex'][index % 3] })
  end
  next if index % 3 == 1

  on(day + 1, worker) do
    issue = Issue.find(issue.id)
    status = statuses[[1, 1, 2, 3, 4, 1, 4, 5][index % 8]]
    issue.init_journal(worker, NOTES[index % 4])
    issue.update!(status: status, done_ratio: status.is_closed? ? 100 : [20, 50, 70, 30][index % 4])
    TimeEntry.create!(issue: issue, project: project, user: worker, author: worker, spent_on: date(day + 1), activity: activities[index % 2],
                      hours: [0.75, 1.5, 2, 4.25, 6].sample(random: random), comments: ['Analysis', 'Fix & tests', 'Call with the customer'][index % 7 % 3])
  end
end

def issue(subject) = Issue.find_by!(subject: subject)

on(140, maria) do
  ['Cart total ignores the coupon', 'Add gift cards', 'Save the cart for later'].each do |subject|
    Journal.create!(journalized: issue(subject), user: maria, notes: 'Internal: offer this customer a refund of 200 EUR.', private_notes: true)
    [dev, reporter].each { |user| issue(subject).add_watcher(user) }
  end
  ['Coupon codes are case sensitive', 'A 50% discount is shown as 5%'].each do |subject|
    issue(subject).update!(parent_issue_id: issue('Cart total ignores the coupon').id)
  end
  IssueRelation.create!(issue_from: issue('VAT is rounded twice'), issue_to: issue('Add gift cards'), relation_type: 'blocks')
  IssueRelation.create!(issue_from: issue('Cart total ignores the coupon'), issue_to: issue('Offline cart'), relation_type: 'relates')
  TimeEntry.create!(project: shop, user: maria, author: maria, spent_on: date(140), activity: activities[0], hours: 3, comments: 'Planning')
  shop.versions.find_by!(name: '1.0').update!(status: 'closed')
  [['Open bugs', shop, 'tracker_id', trackers[0]], ['Urgent everywhere', nil, 'priority_id', priorities[3]]].each do |name, project, field, value|
    query = IssueQuery.new(name: name, project: project, user: maria, visibility: Query::VISIBILITY_PUBLIC)
    query.add_filter(field, '=', [value.id.to_s])
    query.save!
  end
end

[[shop, 'Wiki', nil, "h1. Web Shop\n\nStart with [[Setup]], then read [[Releasing]].\n\n|_. Host |_. Use |\n| alpha | staging |\n| beta | live |"],
 [shop, 'Setup', 'Wiki', "h1. Setup\n\n{{toc}}\n\nh2. Database\n\nRun @make db@ & wait.\n\nh2. Server\n\n<pre>serve --port <number></pre>\n\n{{collapse(Old steps)\nCopy the files with FTP.\n}}"],
 [shop, 'Releasing', 'Wiki', "h1. Releasing\n\n# Close the version\n# Tag it\n# Tell the warehouse"],
 [handbook, 'Wiki', nil, "h1. Handbook\n\nAsk *early*, and write things down."],
 [payroll, 'Wiki', nil, "h1. Payroll\n\nSalaries go out on the 25th."]].each_with_index do |(project, title, parent, text), index|
  page = WikiPage.new(wiki: project.wiki, title: title, parent: parent && project.wiki.find_page(parent))
  on(10 + index, maria) { page.save_with_content(WikiContent.new(text: text, author: maria, comments: 'First draft')) }
  on(60 + index, tom) { page.content.reload.update!(text: "#{text}\n\nQuestions go to Tom.", author: tom, comments: 'Name a contact') }
end

[[shop, 'Version 1.0 is live', 'Thanks to all testers'], [payroll, 'Salary review in May', 'For managers only'],
 [mobile, 'Beta testers wanted', 'Phones & tablets'], [handbook, 'New travel rules', 'Trains for trips < 500 km'],
 [shop, 'Maintenance on Sunday', 'The shop is closed for an hour']].each_with_index do |(project, title, summary), index|
  news = on(46 + index * 20, maria) { News.create!(project: project, author: maria, title: title, summary: summary, description: "#{summary}. Details are in the *wiki*.") }
  ['Good to know.', 'Who tells the customers?'].first(2 - index % 3).each_with_index do |text, position|
    on(47 + index * 20 + position, tom) { Comment.create!(commented: news, author: [tom, maria][position], content: text) }
  end
end

boards = [['Help', 'Questions & answers'], ['Ideas', 'What to build next']].map { |name, text| Board.create!(project: shop, name: name, description: text) }
[[0, 'Read this first'], [0, 'How do I test payments?'], [0, 'Staging is slow'], [1, 'Sell subscriptions']].each_with_index do |(board, subject), index|
  topic = on(30 + index * 9, reporter) { Message.create!(board: boards[board], author: reporter, subject: subject, content: 'Any advice is welcome.', sticky: index.zero?) }
  index.times do |reply|
    on(31 + index * 9 + reply, dev) { Message.create!(board: boards[board], parent: topic, author: [dev, tom, maria][reply], subject: "RE: #{subject}", content: NOTES[reply]) }
  end
end

def attach(container, name, text)
  Attachment.create!(container: container, author: User.current, file: StringIO.new(text), filename: name, content_type: 'text/plain')
end

['Brand guide', 'Payment API', 'Returns policy'].each_with_index do |title, index|
  on(20 + index * 15, maria) do
    document = Document.create!(project: shop, title: title, description: "The current #{title.downcase}.", category: DocumentCategory.all[index % 2])
    attach(document, "#{title.parameterize}.txt", "#{title}\n")
  end
end
on(46, maria) { attach(shop, 'price-list.txt', "Mug 9.50\nShirt 24.00\n" * 80) }
on(47, maria) { attach(shop, 'changes.txt', "1.0: first release\n") }
on(48, dev) { attach(issue('Cart total ignores the coupon'), 'cart.log', "total=100 coupon=<none>\n") }
