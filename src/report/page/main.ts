// The script of report.html and of the dashboard. It runs in the browser.
import type { Summary } from '../../results/summary-types.ts';
import type { View } from '../view.ts';
import { controlsPart } from './controls.ts';
import { type Child, h, region } from './dom.ts';
import { incidentsOf, matrixOf, timingOf, trendOf } from './figures.ts';
import { coverageOf, findingsOf } from './findings.ts';
import { routesPart } from './routes.ts';
import { verdictOf } from './verdict.ts';

let view: View = JSON.parse(document.getElementById('view')?.textContent ?? '');

/** A part that is drawn again when the fields that it names have changed. */
function part(
  draw: (summary: Summary) => Child,
  ...fields: (keyof Summary)[]
): { element: HTMLElement; show(view: View): void } {
  const { element, show } = region(() => view.sweep && draw(view.sweep.summary));
  return { element, show: ({ sweep }) => show(fields.map((field) => sweep?.summary[field])) };
}

const routes = routesPart();
const verdict = region((sweep: View['sweep']) =>
  sweep
    ? verdictOf(sweep, routes.pick)
    : [
        h('h1', {}, 'No sweep yet'),
        h('p.muted', {}, 'Start one with ', h('code', {}, 'claude-runner'), ', and it shows up here.'),
      ],
);
const above = [
  part((summary) => findingsOf(summary, view), 'findings'),
  part(coverageOf, 'pending', 'routesSkipped'),
  routes,
];
const below = [part(matrixOf, 'matrix'), part(incidentsOf, 'incidents')];
const figures = [part(timingOf, 'timing'), part(trendOf, 'trend', 'routesTested', 'routesFailed')];

function show(next: View): void {
  view = next;
  verdict.show(view.sweep);
  for (const one of [...above, ...below, ...figures]) one.show(view);
  if (view.sweep) document.title = `${view.sweep.summary.appName}: ${view.sweep.headline}`;
}

const elementsOf = (parts: { element: HTMLElement }[]): Child => parts.map(({ element }) => element);
const controls = view.live ? controlsPart(view, show) : void show(view);
document.body.append(
  h('header', {}, verdict.element),
  h('main', {}, controls, elementsOf([...above, ...below]), h('div.columns', {}, elementsOf(figures))),
);
