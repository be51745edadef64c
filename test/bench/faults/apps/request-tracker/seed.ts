// The help desk of a small supplier of office equipment.

export function passwordOf(username: string): string {
  return `${username}-pass-1`;
}

function user(RealName: string, Organization: string, City: string) {
  const Name = RealName.split(' ')[0].toLowerCase();
  const EmailAddress = `${Name}@${Organization.split(' ')[0].toLowerCase()}.test`;
  const Privileged = Number(Organization === 'Harbour Office');
  return { Name, RealName, Organization, City, EmailAddress, Privileged, Password: passwordOf(Name) };
}

const users = [
  user('Nora Whitfield', 'Harbour Office', 'Bristol'),
  user('Omar Haddad', 'Harbour Office', 'Bristol'),
  user('Priya Nair', 'Harbour Office', 'Cardiff'),
  user('Colin Baxter', 'Maple Dental', 'Bath'),
  user('Dana Kowalski', 'Maple Dental', 'Bath'),
  user("Erin O'Shea", 'Quay Books', 'Exeter'),
  user('Felix Brandt', 'Tern & Gull Travel', 'Swansea'),
];

const queues = { Support: 'Faults and questions', Billing: 'Invoices and refunds', Orders: 'Quotes and deliveries' };

// Nobody is an administrator, whose pages can run code.
const rights = {
  Everyone: 'SeeQueue CreateTicket SeeCustomField',
  Requestor: 'ShowTicket ReplyToTicket',
  HeldBy: 'ShowAsset ShowCatalog',
  Unprivileged: 'ModifySelf',
  Privileged: `ShowTicket ShowTicketComments ShowOutgoingEmail ReplyToTicket CommentOnTicket ModifyTicket DeleteTicket
    OwnTicket TakeTicket StealTicket ReassignTicket Watch WatchAsAdminCc ModifyCustomField ModifySelf
    ShowArticlesMenu SeeClass ShowArticle ShowArticleHistory CreateArticle ModifyArticle DisableArticle ModifyArticleTopics
    ShowAssetsMenu ShowCatalog ShowAsset CreateAsset ModifyAsset LoadSavedSearch CreateSavedSearch
    SeeOwnDashboard CreateOwnDashboard ModifyOwnDashboard DeleteOwnDashboard SubscribeDashboard`,
};

// Subject, queue, status, owner, requestor, priority, days until it is due, category, message.
const tickets = `
Printer jams on double-sided jobs|Support|open|nora|colin|60|5|Repair|Every second sheet sticks behind the rear cover.
Scanner cannot save to the shared folder|Support|open|nora|dana|40|9|Set-up|It has asked for a password since Monday.
Invoice 2041 was charged twice|Billing|open|nora|erin|80|3|Complaint|Our statement shows two payments of 312.50.
Quote for six desks & chairs|Orders|new||felix|20||Question|We move to the second floor in May.
Toner arrived in the wrong colour|Orders|resolved|omar|colin|30|4|Complaint|We ordered black and were sent cyan.
Shredder stops after a minute|Support|stalled|nora|erin|10|20|Repair|The red lamp comes on and the motor stops.
Change of billing address|Billing|resolved|nora|felix|10||Question|Please send invoices to 4 Marina Walk.
Label printer prints blank labels|Support|new||colin|50|6|Repair|The roll feeds, but nothing is printed.
Refund for a returned monitor arm|Billing|open|priya|dana|45|10|Question|The courier collected it last week.
Delivery of paper is late|Orders|open|omar|erin|70|2|Complaint|Ten boxes were promised for Tuesday.
Projector has no sound|Support|new||felix|35||Repair|The picture is fine on both cables.
Copy of the service contract|Billing|rejected|priya|colin|5||Question|Could you send the one from 2016?
Set up the new reception phone|Support|open|omar|colin|25|14|Set-up|It should ring in the back office too.
Order a roller kit for the printer|Orders|open|nora|omar|55|4|Repair|The pick-up roller is worn smooth.
Laminator leaves bubbles|Support|resolved|nora|dana|15|7|Repair|It happens with the thicker pouches.
Monthly statement is missing|Billing|new||erin|30|12|Question|Nothing has come for February.`;

// Name, status, holder, description.
const assets = `
Loan printer A4|in-use|colin|Mono laser, lent during repairs
Loan printer A3|allocated|erin|Colour laser with a second tray
Demo projector|in-use|felix|Short throw, with a carrying case
Workshop laptop|in-use|nora|For firmware updates
Van tablet|new||For signatures on delivery
Old franking machine|recycled||Replaced in 2023`;

// Name, summary, topic, content.
const articles = `
Clearing a paper jam|Steps for the rear cover and the duplex unit|Equipment|Switch off, open the rear cover and pull the sheet out slowly.
Scanning to a folder|Settings for a shared folder|Equipment|Enter the folder and an account that may write to it.
Choosing laminator pouches|Which thickness needs which heat|Equipment|Use the high setting above 125 microns.
Refund policy|Returns within thirty days|Accounts|We refund unused goods to the account that paid for them.
Payment terms|When invoices are due|Accounts|Invoices are due thirty days after their date.
Delivery times|Days on which the van goes out|Accounts|The van goes west on Tuesdays and east on Fridays.`;

const searches = {
  'Urgent tickets': "Priority > 49 AND Status = '__Active__'",
  'Billing backlog': "Queue = 'Billing' AND Status = '__Active__'",
  'Quotes to chase': "Queue = 'Orders' AND Status = 'new'",
  'Closed tickets': "Status = '__Inactive__'",
};
const dashboards = {
  'Morning check': 'Urgent tickets',
  'Month end': 'Billing backlog',
  'Weekly review': 'Closed tickets',
};

function rows(table: string): string[][] {
  return table
    .trim()
    .split('\n')
    .map((row) => row.split('|'));
}

// The records go through the app's own classes, which write their history. The clock is fixed, from 4 March 2024 on.
const SCRIPT = String.raw`
use strict;
our $now;
BEGIN {
  $now = 1709542800;
  *CORE::GLOBAL::time = sub () { $now };
  *CORE::GLOBAL::gmtime = sub (;$) { CORE::gmtime(@_ ? $_[0] : $now) };
}
use RT -init;
use JSON;
use MIME::Entity;
require RT::Dashboard;
require RT::SavedSearch;
my $data = decode_json(<DATA>);
my $system = RT->SystemUser;
sub must { $_[0] or die "Line " . (caller)[2] . ": @_[1 .. $#_]\n" }
sub make { my ($class, $as, @fields) = @_; my $record = "RT::$class"->new($as); must($record->Create(@fields)); $record }
sub as { RT::CurrentUser->new($_[0]) }
sub ticket { my $ticket = RT::Ticket->new(as($_[1])); $ticket->Load($_[0]); $now += 900; $ticket }
sub days { my $date = RT::Date->new($system); $date->Set(Format => 'unix', Value => $now + 86400 * $_[0]); $date->ISO }

make(User => $system, %$_) for @{$data->{users}};
my $general = RT::Queue->new($system);
$general->Load('General');
must($general->SetName('Support'));
must($general->SetDescription(delete $data->{queues}{Support}));
make(Queue => $system, Name => $_, Description => $data->{queues}{$_}) for sort keys %{$data->{queues}};
for my $name (sort keys %{$data->{rights}}) {
  my $group = $name =~ /Requestor|HeldBy/ ? RT->System->RoleGroup($name) : RT::Group->new($system);
  $group->LoadSystemInternalGroup($name) unless $group->id;
  must($group->PrincipalObj->GrantRight(Right => $_, Object => RT->System)) for split ' ', $data->{rights}{$name};
}
my $category = make(CustomField => $system, Name => 'Category', Type => 'SelectSingle', Queue => 0);
must($category->SetRenderType('Dropdown'));
must($category->AddValue(Name => $_)) for qw(Complaint Question Repair Set-up);
my $invoice = make(CustomField => $system, Name => 'Invoice number', Type => 'FreeformSingle', Queue => 0,
  Pattern => '(?#Four digits)^(\d{4})?$');

for (@{$data->{tickets}}) {
  my ($subject, $queue, $status, $owner, $requestor, $priority, $due, $kind, $message) = @$_;
  $now += 86400;
  my $id = make(Ticket => as('priya'), Subject => $subject, Queue => $queue, Requestor => as($requestor)->EmailAddress,
    Owner => $owner || 'Nobody', Priority => $priority, FinalPriority => 90, TimeEstimated => $owner ? 45 : 0,
    $due ? (Due => days($due)) : (), 'CustomField-' . $category->id => $kind,
    $subject =~ /(\d{4})/ ? ('CustomField-' . $invoice->id => "$1") : (),
    MIMEObj => MIME::Entity->build(Subject => $subject, Data => $message))->id;
  next unless $owner;
  must(ticket($id, $owner)->Correspond(Content => 'Thank you. We are looking into it.', TimeTaken => 10));
  must(ticket($id, $owner)->SetStatus($status)) if ticket($id, $owner)->Status ne $status;
}
must(ticket(1, 'nora')->Comment(Content => 'The warranty ran out in January, so the roller is billable.', TimeTaken => 25));
must(ticket(1, 'colin')->Correspond(Content => 'It jammed again this morning.'));
must(ticket(1, 'nora')->AddWatcher(Type => 'Cc', Email => 'dana@maple.test'));
must(ticket(1, 'nora')->AddWatcher(Type => 'AdminCc', Email => 'omar@harbour.test'));
must(ticket(1, 'nora')->AddLink(Type => 'DependsOn', Target => 14));
must(ticket(3, 'nora')->AddLink(Type => 'RefersTo', Target => 16));
must(ticket($_->[0], 'nora')->Reminders->Add(Subject => $_->[1], Owner => as('nora')->id, Due => days($_->[0])))
  for [1, 'Book the engineer'], [2, 'Ask for the folder name'], [3, 'Check the bank statement'];

for (@{$data->{assets}}) {
  my ($name, $status, $holder, $description) = @$_;
  $now += 3600;
  my $asset = make(Asset => as('omar'), Name => $name, Description => $description, Catalog => 1,
    Owner => as('omar')->id, $holder ? (HeldBy => as($holder)->id) : ());
  must($asset->SetStatus('in-use')) if $status eq 'recycled';
  must($asset->SetStatus($status)) if $status ne 'new';
}
must(ticket(1, 'nora')->AddLink(Type => 'RefersTo', Target => 'asset:1'));

my %topics = map { $_ => make(Topic => $system, Name => $_, Parent => 0, ObjectType => 'RT::Class', ObjectId => 1)->id }
  qw(Accounts Equipment);
my $content = RT::CustomField->new($system);
must($content->LoadByName(Name => 'Content', LookupType => 'RT::Class-RT::Article'));
for (@{$data->{articles}}) {
  my ($name, $summary, $topic, $text) = @$_;
  $now += 3600;
  make(Article => as('priya'), Name => $name, Summary => $summary, Class => 1, Topics => [$topics{$topic}],
    'CustomField-' . $content->id => $text);
}

my $privacy = 'RT::User-' . as('nora')->id;
my %searches;
for my $name (sort keys %{$data->{searches}}) {
  my $search = RT::SavedSearch->new(as('nora'));
  must($search->Save(Privacy => $privacy, Name => $name, SearchParams => { Query => $data->{searches}{$name},
    Format => RT->Config->Get('DefaultSearchResultFormat'), OrderBy => 'id', Order => 'ASC', RowsPerPage => 50 }));
  $searches{$name} = { portlet_type => 'search', privacy => $privacy, id => $search->Id, description => $name, pane => 'body' };
}
for my $name (sort keys %{$data->{dashboards}}) {
  my $dashboard = RT::Dashboard->new(as('nora'));
  must($dashboard->Save(Privacy => $privacy, Name => $name));
  must($dashboard->Update(Panes => { body => [$searches{$data->{dashboards}{$name}}], sidebar => [] }));
}

my $root = RT::User->new($system);
$root->Load('root');
must($root->SetDisabled(1));
__DATA__
`;

/** A Perl program that fills a new database. */
export function seed(): string {
  const tables = { tickets: rows(tickets), assets: rows(assets), articles: rows(articles) };
  return SCRIPT + JSON.stringify({ users, queues, rights, searches, dashboards, ...tables });
}
