import type { VNode } from 'preact';
import { describeBase } from '../../results/labels.ts';
import type { Finding } from '../../results/summary-types.ts';
import { picturesOfVersions } from '../shown-attachments.ts';
import { Picture } from './attachments.tsx';
import type { SummaryProps } from './parts.tsx';

/** What a comparison found: the values that differ, and the page on both versions. */
export function Difference({ finding, summary: { base } }: SummaryProps & { finding: Finding }): VNode | null {
  const { difference } = finding;
  if (!difference) return null;
  const { changes } = difference;
  const hasLabels = changes.some(({ label }) => label);
  const pictures = picturesOfVersions(finding);
  const titles = [base ? `Before: ${describeBase(base)}` : 'Before the change', 'After the change'];
  return (
    <>
      {changes.length > 0 && (
        <table class="changes">
          <thead>
            <tr>
              {hasLabels && <th scope="col">Where</th>}
              <th scope="col">Before</th>
              <th scope="col">After</th>
            </tr>
          </thead>
          <tbody>
            {changes.map(({ label, before, after }) => (
              <tr>
                {hasLabels && <th scope="row">{label}</th>}
                <Value text={before} tone="plain" />
                <Value text={after} tone={finding.severity === 'error' ? 'bad' : 'warn'} />
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {pictures.some(Boolean) && (
        <div class="versions">
          {titles.map((title, index) => {
            const path = pictures[index]?.path;
            return (
              <div key={path ?? title}>
                <h3>{title}</h3>
                {path ? (
                  <Picture path={path} label={title} />
                ) : (
                  <p class="muted">There is no picture of this version.</p>
                )}
              </div>
            );
          })}
        </div>
      )}
    </>
  );
}

function Value({ text, tone }: { text?: string; tone: string }): VNode {
  return (
    <td>{text ? <code class={tone}>{text}</code> : <span class="muted">{text === '' ? 'empty' : 'none'}</span>}</td>
  );
}
