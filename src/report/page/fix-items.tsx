// The section of a fix's report that shows the outcome of each finding, flow or issue.
import type { VNode } from 'preact';
import type { Fix, FixItem, Patch } from '../../results/fix.ts';
import { diffLines } from '../diff-lines.ts';
import {
  committedPatch,
  EXPLANATION_LABEL,
  effortOf,
  FIX_STATUSES,
  FLAG_LABEL,
  itemName,
  itemsByStatus,
  outcomeOf,
  refusedPatches,
  shortCommit,
} from '../fix-labels.ts';
import { Picture, TextFile } from './attachments.tsx';
import { Badge, Disclosure, facts, RouteChips, routesLabel, Section } from './parts.tsx';

/** If a status has more items than this, only the items with a warning flag start expanded. */
const MAX_OPEN = 10;
const LINE_CLASSES: Record<string, string> = { added: 'good', removed: 'bad' };

export function FixItems({ fix }: { fix: Fix }): VNode {
  return (
    <>
      {itemsByStatus(fix).map(({ status, items }) => (
        <Section key={status} title={FIX_STATUSES[status].title} count={items.length}>
          <div class="list fix-items">
            {items.map((item) => (
              <Disclosure
                key={itemName(item)}
                name={itemName(item)}
                title={<Title item={item} />}
                startsOpen={item.flags.length > 0 || (status !== 'pending' && items.length <= MAX_OPEN)}
              >
                {() => <Details item={item} fix={fix} />}
              </Disclosure>
            ))}
          </div>
        </Section>
      ))}
    </>
  );
}

export function Flag({ text }: { text: string }): VNode {
  return (
    <p class="notice warn">
      <b>{FLAG_LABEL}:</b> {text}
    </p>
  );
}

function Title({ item }: { item: FixItem }): VNode {
  const { label, tone } = FIX_STATUSES[item.status];
  return (
    <>
      <Badge tone={tone}>{label}</Badge>
      {item.flags.length > 0 && <Badge tone="warn">flagged</Badge>}
      <span class="what">{item.title}</span>
      <span class="aside muted">{facts(item.routes.length > 0 && routesLabel(item.routes), effortOf(item))}</span>
    </>
  );
}

function Details({ item, fix }: { item: FixItem; fix: Fix }): VNode {
  const committed = committedPatch(item);
  const refused = refusedPatches(item);
  const outcome = outcomeOf(item, fix);
  return (
    <>
      {item.flags.map((flag) => (
        <Flag text={flag} />
      ))}
      {committed ? (
        <>
          <p class="commit">
            <code>{shortCommit(item.commit ?? '')}</code> <b>{committed.subject}</b>
          </p>
          <PatchView patch={committed} />
        </>
      ) : (
        outcome && <p class={`notice ${FIX_STATUSES[item.status].tone}`}>{outcome}</p>
      )}
      <Screenshots item={item} />
      {(refused.length > 0 || committed?.transcript) && (
        <div class="list patches">
          {refused.map((one) => (
            <RefusedPatch key={one.number} patch={one} number={one.number} />
          ))}
          {committed?.transcript && (
            <Disclosure name="transcript" title={<span class="what">claude's steps to this commit</span>}>
              {() => committed.transcript && <TextFile {...committed.transcript} />}
            </Disclosure>
          )}
        </div>
      )}
      {item.routes.length > 1 && <h3>Seen on</h3>}
      {item.routes.length > 1 && <RouteChips routes={item.routes} />}
      <p class="muted small item-name">{itemName(item)}</p>
    </>
  );
}

function Screenshots({ item: { before, after, routes } }: { item: FixItem }): VNode {
  const shots = Object.entries({ Before: before, After: after });
  return (
    <div class="comparison">
      {shots.map(
        ([title, shot]) =>
          shot && (
            <div key={shot.path}>
              <h3>{title}</h3>
              <Picture path={shot.path} label={`${title}: ${routes[0] ?? 'the page'}`} />
            </div>
          ),
      )}
    </div>
  );
}

function RefusedPatch({ patch, number }: { patch: Patch; number: number }): VNode {
  const { refusals, subject, file, transcript } = patch;
  const title = (
    <>
      <Badge tone="bad">patch {number} refused</Badge>
      <span class="what">{refusals[0]}</span>
    </>
  );
  return (
    <Disclosure name={`patch ${number}`} title={title}>
      {() => (
        <>
          {refusals.slice(1).map((refusal) => (
            <p class="notice bad">{refusal}</p>
          ))}
          <p class="commit">
            <b>{subject}</b>
          </p>
          <PatchView patch={patch} />
          {file && <p class="muted small">Saved for git apply as {file.path}, in the fix's folder.</p>}
          {transcript && <h3>claude's steps</h3>}
          {transcript && <TextFile {...transcript} />}
        </>
      )}
    </Disclosure>
  );
}

function PatchView({ patch: { diff, explanation } }: { patch: Patch }): VNode {
  return (
    <>
      {diff ? (
        <pre class="change diff">
          {diffLines(diff).map(({ kind, text }) => (
            <span class={LINE_CLASSES[kind] ?? kind}>{text}</span>
          ))}
        </pre>
      ) : (
        <p class="muted">No file was changed.</p>
      )}
      {explanation && <h3>{EXPLANATION_LABEL}</h3>}
      {explanation && <p class="notice plain">{explanation}</p>}
    </>
  );
}
