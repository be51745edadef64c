import type { Finding, Summary } from '../../results/summary-types.ts';
import { day, plural } from '../../results/wording.ts';
import type { View } from '../view.ts';
import { badge, type Child, disclosure, h, paged, section } from './dom.ts';
import { evidenceOf } from './evidence.ts';

export function findingsOf(summary: Summary, view: View): Child {
  const { findings } = summary;
  if (findings.length === 0) return undefined;
  const card = (finding: Finding): HTMLElement =>
    disclosure(
      `finding ${finding.id}`,
      titleOf(finding, summary),
      () => bodyOf(finding, view),
      finding === findings[0] && !finding.known,
    );
  return section('Findings', findings.length, paged('findings', findings, 20, card));
}

/** What was not tested, and why. */
export function coverageOf({ results, pending, changes }: Summary): Child {
  const skipped = Object.entries(results).filter(([, { status }]) => status === 'skipped');
  const groups = [
    ...[...Map.groupBy(skipped, ([, { reason, errors }]) => `${reason} ${errors?.[0]}`).values()].map((entries) => ({
      label: entries[0]?.[1].reason ?? 'skipped',
      why: entries[0]?.[1].errors?.[0],
      routes: entries.map(([route]) => route),
    })),
    ...pending.map((group) => ({ label: 'pending', ...group })),
  ];
  if (groups.length === 0) return undefined;
  const row = ({ label, why, routes }: (typeof groups)[number]): HTMLElement =>
    disclosure(
      `gap ${label} ${why}`,
      [
        badge(label === 'pending' ? 'plain' : 'warn', label),
        h('span.what', {}, why),
        h('span.muted.aside', {}, reach(routes)),
      ],
      () => routeList(`gap ${label} ${why}`, routes),
    );
  return section('Not checked', changes.notChecked.length, paged('gaps', groups, 10, row));
}

function titleOf({ message, routes, isNew, known }: Finding, { results, comparedWith }: Summary): Child {
  const since = routes.flatMap((route) => results[route]?.failingSince ?? []).sort()[0];
  const age = isNew
    ? comparedWith === 'nothing'
      ? 'failing'
      : 'new'
    : since
      ? `since ${day(since)}`
      : 'still failing';
  return [
    known ? badge('plain', 'known') : badge(isNew ? 'bad' : 'warn', age),
    h('span.what', {}, message),
    h('span.muted.aside', {}, reach(routes)),
  ];
}

function bodyOf({ id, kind, routes, known, steps, command, artifacts }: Finding, view: View): Child {
  return h(
    'div.columns',
    {},
    h(
      'div',
      {},
      known && h('p.notice.plain', {}, `Known${known.until ? ` until ${known.until}` : ''}: ${known.reason}`),
      h('h3', {}, `Routes (${kind} failure)`),
      routeList(`finding ${id}`, routes),
      h('h3', {}, 'To reproduce'),
      h(
        'ol',
        {},
        steps.map((step) => h('li', {}, step)),
      ),
      h('h3', {}, 'Sweep just these routes'),
      copyable(command),
      !known && [h('h3', {}, 'Mark it as known'), copyable(`claude-runner dismiss ${id} --reason "…"`)],
    ),
    h('div', {}, evidenceOf(artifacts, routes[0] ?? '', view)),
  );
}

function reach(routes: string[]): string {
  return routes.length === 1 ? `${routes[0]}` : plural(routes.length, 'route');
}

function routeList(key: string, routes: string[]): HTMLElement {
  const list = paged(key, routes, 24, (route) => h('code', {}, route));
  list.className = 'chips';
  return list;
}

function copyable(command: string): HTMLElement {
  const copy = (): void => void navigator.clipboard.writeText(command).then(() => (button.textContent = 'Copied'));
  const button = h('button', { onclick: copy }, 'Copy');
  return h('div.command', {}, h('code', {}, command), button);
}
