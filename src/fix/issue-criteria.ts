import { deriveCriteria } from '../criteria/derive.ts';
import { readCriteria } from '../criteria/folder.ts';
import type { FixItem } from '../results/fix.ts';
import { readLastReview } from '../state/last-review.ts';
import { type FixContext, Halt } from './context.ts';

/** Has claude turn a GitHub issue into acceptance criteria. If that fails, the issue's item is marked as not fixed. */
export async function deriveFromIssue(context: FixContext, item: FixItem): Promise<void> {
  const { run, criteria, record, repository, ticket = [] } = context;
  const { head, base, request } = record.fix;
  const name = `issue ${item.id}`;
  const source = { name, commit: head, ticket, hashes: { code: base.commit, ticket: request } };
  record.update({ activity: `Deriving criteria from ${name}.` });
  const { problem, isHalted } = await deriveCriteria(
    { run, repository, policy: criteria.policy, source },
    ({ transcript }) => record.addCost(item, transcript.usage),
  );
  if (isHalted) run.control.signal.throwIfAborted();
  if (isHalted) throw new Halt(problem);

  const derived = readCriteria(run.config, criteria.policy);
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
