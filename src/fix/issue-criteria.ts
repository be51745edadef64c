import type { FixItem } from '../results/fix.ts';
import type { Change } from '../review/change.ts';
import { readCriteria } from '../review/criteria-folder.ts';
import { deriveCriteria } from '../review/derive.ts';
import { readLastReview } from '../review/last-review.ts';
import { type FixContext, Halt } from './context.ts';

/** Has claude turn the issue into criteria, as a review does. If no criteria can cover the issue, it is marked as not fixed. */
export async function deriveFromIssue(context: FixContext, item: FixItem): Promise<void> {
  const { run, app, criteria, record, repository, ticket = [] } = context;
  const { state, control, redactor } = run;
  const { head, base, request } = record.fix;
  const name = `issue ${item.id}`;
  const change: Change = {
    facts: { name, title: item.title, base: base.commit, commit: head, files: 0 },
    key: name,
    flag: '',
    ticket,
    isUnwritten: true,
    files: [],
    ownCommits: [],
    notes: [],
    base: { latest: head },
    filesSince: async () => [],
  };
  record.update({ activity: `Deriving criteria from ${name}.` });
  const review = {
    ...{ run, state, repository },
    config: app.config,
    criteriaPolicy: criteria.policy,
    change,
    redact: redactor.redact,
    hashes: { code: base.commit, ticket: request },
  };
  const { problem, isHalted } = await deriveCriteria(review, ({ transcript }) =>
    record.addCost(item, transcript.usage),
  );
  if (isHalted) control.signal.throwIfAborted();
  if (isHalted) throw new Halt(problem);

  const derived = readCriteria(review);
  const questions = derived.flatMap(({ question }) => question ?? []);
  const reasons = [
    problem && `No criteria were derived. ${problem}`,
    questions.length > 0 && `The issue leaves a question open. Answer it in the issue's text: ${questions.join(' ')}`,
    derived.length === 0 && 'claude found nothing in the issue that a browser can test.',
  ];
  const reason = reasons.find(Boolean) || undefined;
  record.updateItem(item, {
    reason,
    status: reason ? 'not-fixed' : 'pending',
    routes: derived.flatMap(({ route }) => route ?? []),
    flags: (readLastReview(criteria.policy.storeDir).notTested ?? []).map(
      (text) => `claude says that this was not tested: ${text}`,
    ),
  });
}
