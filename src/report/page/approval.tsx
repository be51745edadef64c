import type { VNode } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { countSubjects, kindsOfNames } from '../../results/labels.ts';
import type { Finding } from '../../results/summary-types.ts';
import type { PostResult } from './live.ts';
import { post, ViewContext } from './live.ts';
import { CopyableCommand } from './parts.tsx';

/** The `approve` command for a finding, plus an Approve button on the dashboard. Shown only for the latest sweep. */
export function Approval({ finding: { approve, approvalId, routes } }: { finding: Finding }): VNode | null {
  const { live, sweep } = useContext(ViewContext);
  if (!approve || !approvalId || !sweep || live?.isEarlier) return null;
  return (
    <div class="approval">
      <h3>
        If this change is intended, approve it
        {routes.length > 1 && ` on ${countSubjects(kindsOfNames(routes, sweep.summary))}`}
      </h3>
      <CopyableCommand command={approve} />
      {/* The key resets the button after a partial run, which may find a new change to approve. */}
      {live && <ApproveButton key={`${sweep.summary.revision} ${approvalId}`} id={approvalId} />}
    </div>
  );
}

function ApproveButton({ id }: { id: string }): VNode {
  const [answer, setAnswer] = useState<PostResult>();
  return (
    <>
      <button type="button" class="primary" onClick={() => post('approve', id).then(setAnswer)}>
        Approve
      </button>
      <div role="status">{answer && <p class={`notice ${answer.isOk ? 'good' : 'bad'}`}>{answer.text}</p>}</div>
    </>
  );
}
