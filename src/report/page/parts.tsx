// Small components shared by the sections of the HTML report.

import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { countSubjects, kindsOfNames } from '../../results/labels.ts';
import type { Summary } from '../../results/summary-types.ts';
import { shortList } from '../../system/text.ts';

export interface SummaryProps {
  summary: Summary;
}

export function Section({
  title,
  count,
  children,
}: {
  title: string;
  count?: number;
  children: ComponentChildren;
}): VNode {
  return (
    <section>
      <h2>
        {title} {count !== undefined && <span class="count">{count.toLocaleString()}</span>}
      </h2>
      {children}
    </section>
  );
}

export function Badge({ tone, children }: { tone: string; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

const STATE_TONES: Partial<Record<Summary['state'], string>> = { finished: 'plain', running: 'busy', halted: 'bad' };

export function StateBadge({ state }: { state: Summary['state'] }): VNode {
  return <Badge tone={STATE_TONES[state] ?? 'warn'}>{state === 'bailed' ? 'stopped' : state}</Badge>;
}

/** A link that opens in a new tab. Renders plain text unless `url` is http or https. */
export function OutsideLink({ url = '', children }: { url?: string; children: ComponentChildren }): VNode {
  if (!/^https?:/.test(url)) return <span>{children}</span>;
  return (
    <a href={url} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

interface DisclosureProps {
  name: string;
  title: ComponentChildren;
  startsOpen?: boolean;
  /** Called only while the disclosure is open, so that a closed one costs nothing to draw. */
  children: () => ComponentChildren;
}

export function Disclosure({ name, title, startsOpen = false, children }: DisclosureProps): VNode {
  const [isOpen, setOpen] = useState(startsOpen);
  // Set `open` only once, and let the browser manage it. A render between a click and its toggle event would undo it.
  const [wasOpen] = useState(startsOpen);
  const details = useRef<HTMLDetailsElement>(null);
  useLayoutEffect(() => void details.current?.toggleAttribute('open', wasOpen), [wasOpen]);
  return (
    <details ref={details} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary data-key={name}>{title}</summary>
      <div class="body">{isOpen && children()}</div>
    </details>
  );
}

interface PagedProps<Item> {
  items: Item[];
  size: number;
  class?: string;
  /** Renders one item. It must return a single element with a `key`. */
  children: (item: Item) => VNode;
}

/** Shows the first `size` items of a long list. "Show more" adds items, and focuses the first new one. */
export function Paged<Item>({ items, size, class: className = 'list', children }: PagedProps<Item>): VNode {
  const [count, setCount] = useState(size);
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const added = count > size ? (list.current?.children[count - 5 * size] as HTMLElement | undefined) : undefined;
    const target = added?.querySelector<HTMLElement>('summary, button, a') ?? added;
    if (target && target.tabIndex < 0) target.tabIndex = -1;
    target?.focus({ preventScroll: true });
  }, [count, size]);
  return (
    <div class={className} ref={list}>
      {items.slice(0, count).map(children)}
      {items.length > count && (
        <button type="button" class="more" key="more" onClick={() => setCount(count + 5 * size)}>
          Show more ({(items.length - count).toLocaleString()} left)
        </button>
      )}
    </div>
  );
}

export function Table({ head, rows }: { head: string[]; rows: ComponentChildren[][] }): VNode {
  return (
    <table>
      <thead>
        <tr>
          {head.map((title) => (
            <th scope="col">{title}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, ...cells]) => (
          <tr>
            <th scope="row">{name}</th>
            {cells.map((cell) => (
              <td>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** A stacked bar. It is hidden from screen readers, as the same numbers are always written beside it. */
export function Bar({ shares }: { shares: Record<string, number> }): VNode {
  return (
    <span class="bar" aria-hidden="true">
      {Object.entries(shares).map(([tone, share]) => share > 0 && <i class={tone} style={{ flexGrow: share }} />)}
    </span>
  );
}

export function RouteChips({ routes }: { routes: string[] }): VNode {
  return (
    <Paged items={routes} size={24} class="chips">
      {(route) => <code key={route}>{route}</code>}
    </Paged>
  );
}

export function CopyableCommand({ command }: { command: string }): VNode {
  const [isCopied, setCopied] = useState(false);
  return (
    <div class="command">
      <code>{command}</code>
      <button type="button" onClick={() => navigator.clipboard.writeText(command).then(() => setCopied(true))}>
        {isCopied ? 'Copied' : 'Copy'}
      </button>
    </div>
  );
}

export function moment(time: string): string {
  return new Date(time).toLocaleString(undefined, {
    day: 'numeric',
    month: 'short',
    hour: '2-digit',
    minute: '2-digit',
  });
}

export function routesLabel(routes: string[], summary?: Summary): string {
  return routes.length === 1 || !summary ? shortList(routes, 1) : countSubjects(kindsOfNames(routes, summary));
}

export function facts(...parts: (string | false | 0 | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}
