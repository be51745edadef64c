import { placeName } from '../../results/statistics.ts';
import type { RouteResult, RunResult, Summary } from '../../results/summary-types.ts';
import { day, duration, plural } from '../../results/wording.ts';
import type { View } from '../view.ts';
import { badge, type Child, disclosure, fill, h, paged, section } from './dom.ts';
import { evidenceOf } from './evidence.ts';

export const FILTERS = {
  all: 'All',
  failed: 'Failed',
  skipped: 'Skipped',
  pending: 'Pending',
  passed: 'Passed',
  newlyFailing: 'Newly failing',
  stillFailing: 'Still failing',
  fixed: 'Fixed',
  notChecked: 'Not checked',
  flaky: 'Flaky',
  slower: 'Much slower',
} as const;
export type Filter = keyof typeof FILTERS;

const STATUSES = ['failed', 'skipped', 'pending', 'passed'] as const;
const TONES = { failed: 'bad', skipped: 'warn', pending: 'plain', passed: 'good' } as const;

/** Every route, with search and filters. The search box outlives each new view, so typing is never disturbed. */
export function routesPart(): { element: HTMLElement; show(view: View): void; pick(filter: Filter): void } {
  let view: View | undefined;
  let filter: Filter = 'all';
  const search = h('input', {
    type: 'search',
    placeholder: 'Search routes, sections and errors',
    'aria-label': 'Search routes',
    oninput: draw,
  }) as HTMLInputElement;
  const buttons = h('div.filters', { role: 'group', 'aria-label': 'Filter routes' });
  const rows = h('div');
  const element = section('Routes', undefined, h('div.tools', {}, search, buttons), rows);

  function draw(): void {
    const shown = view;
    const summary = shown?.sweep?.summary;
    element.hidden = !summary;
    if (!shown || !summary) return;
    const groups = groupsOf(summary);
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const found = groups[filter].filter((route) => matches(route, summary.results[route], words));
    const offered = new Set<Filter>(['all', ...STATUSES.filter((status) => groups[status].length > 0), filter]);
    const button = (name: Filter): HTMLElement =>
      h(
        'button',
        { 'aria-pressed': `${name === filter}`, 'data-key': `filter ${name}`, onclick: () => choose(name) },
        `${FILTERS[name]} ${groups[name].length.toLocaleString()}`,
      );
    fill(buttons, [...offered].map(button));
    const list = paged(`routes ${filter} ${words}`, found, 50, (route) => rowOf(route, summary, shown));
    fill(rows, found.length > 0 ? list : h('p.empty', { role: 'status' }, 'No route matches.'));
  }

  function choose(chosen: Filter): void {
    filter = chosen;
    draw();
  }

  return {
    element,
    show(next) {
      const hasChanged =
        !view ||
        JSON.stringify(next.sweep?.summary.results) !== JSON.stringify(view.sweep?.summary.results) ||
        next.sweep?.summary.totalRoutes !== view.sweep?.summary.totalRoutes;
      view = next;
      if (hasChanged) draw();
    },
    pick(chosen) {
      search.value = '';
      choose(chosen);
      element.scrollIntoView();
      search.focus({ preventScroll: true });
    },
  };
}

function groupsOf({ results, pending, changes }: Summary): Record<Filter, string[]> {
  const {
    failed = [],
    skipped = [],
    passed = [],
  } = Object.groupBy(Object.keys(results), (route) => results[route]?.status ?? 'skipped');
  const open = pending.flatMap(({ routes }) => routes);
  const all = [...failed, ...skipped, ...passed, ...open];
  return { ...changes, slower: changes.slower.map(({ route }) => route), all, failed, skipped, passed, pending: open };
}

function matches(route: string, result: RouteResult | undefined, words: string[]): boolean {
  const text =
    words.length > 0
      ? [route, result?.section, result?.role, result?.reason, result?.errors].join(' ').toLowerCase()
      : '';
  return words.every((word) => text.includes(word));
}

function rowOf(route: string, summary: Summary, view: View): HTMLElement {
  const result = summary.results[route];
  const status = result?.status ?? 'pending';
  const marks = [result?.flaky && 'flaky', result?.known && 'known', result?.reason].flatMap((mark) => mark || []);
  const title = [
    badge(TONES[status], status),
    h(
      'span.what',
      {},
      h('code', {}, route),
      marks.map((mark) => [' ', badge('plain', mark)]),
    ),
    result && h('span.muted.aside', {}, `${result.section} · ${checksOf(result)} · ${duration(result.durationMs)}`),
  ];
  const url = summary.appUrl + route;
  return disclosure(`route ${route}`, title, () => [
    h(
      'p',
      {},
      /^https?:/.test(url) && h('a', { href: url, target: '_blank', rel: 'noreferrer' }, url),
      result?.failingSince && ` has been failing since ${day(result.failingSince)}.`,
    ),
    result
      ? (result.runs ?? [result]).map((run) => runOf(run, route, view))
      : h('p', {}, summary.pending.find(({ routes }) => routes.includes(route))?.why),
  ]);
}

function runOf(run: RouteResult | RunResult, route: string, view: View): HTMLElement {
  const { status, section, role, httpStatus, attempts, usage, errors = [], firstError, note } = run;
  const facts = [
    status,
    'finishedAt' in run && `${section} ${placeName(run)}`.trim(),
    role && `as ${role}`,
    checksOf(run),
    httpStatus && `HTTP ${httpStatus}`,
    plural(attempts, 'attempt'),
    usage &&
      `$${usage.costUsd.toFixed(3)}, ${plural(usage.inputTokens + usage.outputTokens, 'token')}, ${plural(usage.turns, 'turn')}`,
  ];
  const messages: Child = [...errors, ...(firstError ? [`At first: ${firstError}`] : [])].map((text) =>
    h(`p.notice.${status === 'failed' ? 'bad' : 'warn'}`, {}, text),
  );
  return h(
    'div.run',
    {},
    h('p.muted', {}, facts.filter(Boolean).join(' · ')),
    messages,
    note && h('p', {}, note),
    evidenceOf(run.artifacts, route, view),
  );
}

function checksOf({ passCount, failCount }: Pick<RouteResult, 'passCount' | 'failCount'>): string {
  return passCount + failCount === 0 ? 'no checks ran' : `${passCount}/${passCount + failCount} checks`;
}
