import type { VNode } from 'preact';
import { useContext, useRef, useState } from 'preact/hooks';
import type { AgentStep } from '../../results/events.ts';
import type { Attachment } from '../../results/job.ts';
import type { AttachmentOwner } from '../shown-attachments.ts';
import { isImage, shownAttachments } from '../shown-attachments.ts';
import { linkTo, useSource, useText } from './files.ts';
import { Trace } from './flow-files.tsx';
import { ViewContext } from './live.ts';

const TITLES: Record<string, string> = {
  evidence: 'Console and network',
  transcript: "Claude's steps",
  screenshot: 'Screenshot',
  'first-evidence': 'Console and network of the first attempt',
  'first-screenshot': 'Where the first attempt failed',
  trace: 'Trace',
  before: 'Before',
  after: 'After',
  difference: 'Difference',
};

interface OwnerProps {
  owner: AttachmentOwner;
  route: string;
}

/** The approved screenshot, the page as it is now, and their difference, side by side. */
export function Comparison({ owner, route }: OwnerProps): VNode | null {
  const { live } = useContext(ViewContext);
  const { compared } = shownAttachments(owner);
  if (live?.isEarlier || compared.length === 0) return null;
  return (
    <div class="comparison">
      {compared.map(({ name, path }) => {
        const title = compared.length === 1 ? 'The page now' : TITLES[name];
        return (
          <div key={path}>
            <h3>{title}</h3>
            <Picture path={path} label={`${title}: ${route}`} />
          </div>
        );
      })}
    </div>
  );
}

/** Shows a result's remaining attachments, text before images. Earlier sweeps have none, as their files are deleted. */
export function Attachments({
  owner,
  route,
  omitsScreenshot,
}: OwnerProps & { omitsScreenshot?: boolean }): VNode | null {
  const { live } = useContext(ViewContext);
  if (live?.isEarlier) return null;
  const shown = shownAttachments(owner).others.filter(({ name }) => !(omitsScreenshot && name === 'screenshot'));
  const ordered = shown.sort((a, b) => Number(isImage(a)) - Number(isImage(b)));
  return (
    <>
      {ordered.map((attachment) => (
        <div key={attachment.path}>
          <h3>{TITLES[attachment.name] ?? attachment.name}</h3>
          {isImage(attachment) ? (
            <Picture path={attachment.path} label={`The page ${route}`} />
          ) : attachment.name === 'trace' ? (
            <Trace path={attachment.path} />
          ) : (
            <TextFile {...attachment} />
          )}
        </div>
      ))}
    </>
  );
}

/** A click enlarges the picture, in a dialog that Escape or another click closes. */
export function Picture({ path, label }: { path: string; label: string }): VNode {
  const source = useSource(path);
  const [isMissing, setMissing] = useState(false);
  const dialog = useRef<HTMLDialogElement>(null);
  if (isMissing)
    return <p class="muted">This picture did not fit into the report file. It is in the state folder, as {path}.</p>;
  return (
    <>
      <button type="button" class="shot" title="Enlarge" onClick={() => dialog.current?.showModal()}>
        <img src={source} alt={label} loading="lazy" onError={() => setMissing(true)} />
      </button>
      <dialog class="enlarged" ref={dialog} aria-label={label}>
        <button type="button" title="Close" onClick={() => dialog.current?.close()}>
          <img src={source} alt={`${label}, enlarged`} loading="lazy" />
        </button>
      </dialog>
    </>
  );
}

export function TextFile({ path, name }: Attachment): VNode {
  const text = useText(path);
  if (text === undefined) return <a href={linkTo(path)}>{path}</a>;
  if (name !== 'transcript') return <pre>{text}</pre>;
  const steps: AgentStep[] = text.split('\n').map((line) => JSON.parse(line));
  return (
    <ol class="steps">
      {steps.map((step) => (
        <li>
          <span class="muted">{step.kind}</span>
          <code>{step.text}</code>
        </li>
      ))}
    </ol>
  );
}
