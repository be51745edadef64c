// Guesses which pages a diff affects. The guess only decides what is swept first, and which pages claude looks at.

import { namedRoutes } from '../config/named-routes.ts';
import type { StoredCriterion } from '../criteria/folder.ts';
import type { Flow } from '../flows/files/flow.ts';
import { loadFlows } from '../flows/files/load.ts';
import type { Place } from '../flows/viewing/viewer.ts';
import type { ChangedFile } from '../git/diff.ts';
import { readKnowledge, screensIn } from '../state/knowledge.ts';
import { readLastReview } from '../state/last-review.ts';
import { isWithin } from '../system/paths.ts';
import type { ReviewContext } from './open-review.ts';

/** The changed pages, according to claude and the knowledge file. If they name none, the criteria's start pages. */
export function changedScreens({ config, policy, change }: ReviewContext, criteria: StoredCriterion[]): Place[] {
  const isChanged = (place: string): boolean => change.files.some(({ path }) => isWithin(path, place));
  const known = screensIn(readKnowledge(config.configDir)).filter(({ files }) => files.some(isChanged));
  const named = [...readLastReview(policy.storeDir).screens, ...known];
  const starts = criteria.flatMap(({ flow }) => (flow ? { route: pagesOf(flow)[0] ?? '/', as: flow.as } : []));
  const byPlace = Map.groupBy(named.length > 0 ? named : starts, ({ route, as }) => JSON.stringify([route, as || '']));
  return [...byPlace.values()].flatMap(([first]) => (first ? { route: first.route, as: first.as || undefined } : []));
}

/** The names of the routes and of the user's flows that the change probably affects. */
export function touchedSubjects({ config, change, repository }: ReviewContext, screens: Place[]): string[] {
  const places = new Set(screens.map(({ route }) => screenOf(route)));
  const words = wordsOfPaths(change.files);
  const isTouched = (route: string): boolean =>
    places.has(screenOf(route)) ||
    places.has(withoutQuery(route)) ||
    words.has(withoutQuery(route).toLowerCase().split('/').findLast(isWord) ?? '');
  const isEdited = ({ recordingFile }: Flow): boolean =>
    change.files.some(({ path }) => path.replace(/\.md$/, '.yaml') === repository.pathOf(recordingFile));

  const routes = [...namedRoutes(config).values()].flatMap((section) => [...section.keys()]);
  const flows = loadFlows(config).filter(({ draft }) => !draft);
  return [
    ...new Set(routes.filter(isTouched)),
    ...flows.filter((flow) => isEdited(flow) || pagesOf(flow).some(isTouched)).map(({ name }) => name),
  ];
}

/** The words in the changed files' paths. They hint at routes: `app/orders/page.tsx` probably belongs to `/orders`. */
function wordsOfPaths(files: ChangedFile[]): Set<string> {
  return new Set(
    files.flatMap(({ path }) =>
      path
        .toLowerCase()
        .replace(/\.\w+$/, '')
        .split(/[/.]/)
        .filter(isWord),
    ),
  );
}

function pagesOf({ start, recording }: Flow): string[] {
  return recording?.steps.flatMap(({ goto }) => goto ?? []) ?? [start ?? '/'];
}

function isWord(part: string): boolean {
  return /^[a-z][a-z_-]+$/.test(part);
}

/** A route without its query values (`/a?do=edit` gives `/a?do`). In some apps, the parameter names select the page. */
function screenOf(route: string): string {
  const names = [...new URLSearchParams(route.split('?')[1]).keys()];
  return [withoutQuery(route), ...names.sort()].join('?');
}

function withoutQuery(route: string): string {
  return route.replace(/\?.*/, '').replace(/\/$/, '');
}
