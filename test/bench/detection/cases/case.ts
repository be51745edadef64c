// The cases are model-labelled: a model wrote each one without seeing the checks, and judged it by its screenshot.
import type { Plant } from '../plants.ts';

/** `harmless`, or the kind of regression. */
type Kind =
  | 'harmless'
  | 'error screen'
  | 'soft not-found'
  | 'soft forbidden'
  | 'bad value'
  | 'raw template'
  | 'endless loading'
  | 'empty frame'
  | 'lost styles'
  | 'covered page'
  | 'broken image'
  | 'lazy broken image'
  | 'emptied list'
  | 'lost column'
  | 'lost form'
  | 'lost field'
  | 'lost button'
  | 'lost heading'
  | 'lost navigation'
  | 'broken control'
  | 'script error'
  | 'failed request';

export type Case = {
  kind: Kind;
  route: string;
  what: string;
  plants: Plant[];
  /** Whether the case shows only when a button is pressed. */
  needsControls: boolean;
  /** The groups that get a total of their own. */
  group?: 'basic' | 'held out';
};

export function regression(kind: Kind, route: string, what: string, ...plants: (Plant | Plant[])[]): Case {
  return { kind, route, what, plants: plants.flat(), needsControls: kind === 'broken control' };
}

export function harmless(route: string, what: string, ...plants: (Plant | Plant[])[]): Case {
  return regression('harmless', route, what, ...plants);
}

export function withControls(one: Case): Case {
  return { ...one, needsControls: true };
}

export function inGroup(group: Case['group'], cases: Case[]): Case[] {
  return cases.map((one) => ({ ...one, group }));
}
