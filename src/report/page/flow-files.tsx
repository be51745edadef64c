// Components for the two attachments that only flows have: a repair's diff, and a failure's Playwright trace.
import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { shellQuote } from '../../system/text.ts';
import type { AttachmentOwner } from '../shown-attachments.ts';
import { shownAttachments } from '../shown-attachments.ts';
import { linkTo, useText } from './files.ts';
import { ViewContext } from './live.ts';
import { CopyableCommand } from './parts.tsx';

const TONES: Record<string, string> = { '- ': 'bad', '+ ': 'good' };

export function Repair({ owner }: { owner: AttachmentOwner }): VNode | null {
  const { live } = useContext(ViewContext);
  const { repair } = shownAttachments(owner);
  if (!repair || live?.isEarlier) return null;
  return (
    <>
      <h3>claude repaired the flow with this change</h3>
      <RepairDiff path={repair.path} />
    </>
  );
}

function RepairDiff({ path }: { path: string }): VNode {
  const text = useText(path);
  if (text === undefined) return <a href={linkTo(path)}>{path}</a>;
  return (
    <pre class="change">
      {text.split('\n').map((line) => (
        <span class={TONES[line.slice(0, 2)]}>{line}</span>
      ))}
    </pre>
  );
}

export function Trace({ path }: { path: string }): VNode {
  const { live } = useContext(ViewContext);
  const folder = live?.stateDir ?? folderOfReport();
  return (
    <>
      <CopyableCommand command={`npx playwright show-trace ${shellQuote(folder ? `${folder}/${path}` : path)}`} />
      <p>
        <a href={linkTo(path)} download>
          Download the trace
        </a>
      </p>
    </>
  );
}

/** The folder that contains report.html, read from the page's URL because the file may have moved, as from CI. */
function folderOfReport(): string | undefined {
  if (location.protocol !== 'file:') return undefined;
  return decodeURIComponent(location.pathname.replace(/\/[^/]*$/, '')).replace(/^\/(?=[a-z]:)/i, '');
}
