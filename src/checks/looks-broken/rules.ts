import type { PageModel } from '../../browser/view/page-model.ts';
import { type Found, inPlaceOfContent } from '../page-check.ts';
import { badValues } from './bad-values.ts';
import { errorScreen } from './error-screen.ts';
import { forbiddenPage, missingPage } from './missing-page.ts';
import { coveredPage, emptyContent, endlessLoading } from './unfinished.ts';

interface Rule {
  judge(model: PageModel): Found | Found[] | undefined;
  /** Milliseconds to wait before reporting a violation, since the page may still be rendering. */
  patience?: number;
  /** The rule detects a reason for missing content. Only the first such rule that matches is reported. */
  isAboutContent?: boolean;
}

/** To add a rule, write a pure function of the page's model, and list it here. */
const RULES = {
  errorScreen: { judge: errorScreen, isAboutContent: true },
  forbiddenPage: { judge: forbiddenPage, isAboutContent: true },
  missingPage: { judge: missingPage, isAboutContent: true },
  endlessLoading: { judge: endlessLoading, isAboutContent: true, patience: 8000 },
  coveredPage: { judge: coveredPage, isAboutContent: true, patience: 3000 },
  emptyContent: { judge: emptyContent, isAboutContent: true, patience: 3000 },
  lostStyles: { judge: lostStyles },
  badValues: { judge: badValues, patience: 600 },
} satisfies Record<string, Rule>;

export type RuleName = keyof typeof RULES;

export interface Violation {
  rule: RuleName;
  found: Found;
  patience: number;
}

export function applyRules(model: PageModel, skipped: RuleName[] = []): Violation[] {
  const violations: Violation[] = [];
  let hasReason = false;
  for (const [rule, { judge, patience = 0, isAboutContent }] of Object.entries(RULES) as [RuleName, Rule][]) {
    if (skipped.includes(rule) || (isAboutContent && hasReason)) continue;
    const faults = [judge(model) ?? []].flat();
    if (isAboutContent && faults.length > 0) hasReason = true;
    violations.push(...faults.map((found) => ({ rule, found, patience })));
  }
  return violations;
}

function lostStyles({ appearance }: PageModel): Found | undefined {
  if (appearance.styles !== 'lost') return undefined;
  // Pages share their stylesheets, so this failure is grouped into a single finding across all pages.
  return { ...inPlaceOfContent('The page has lost its styles'), isGeneric: false };
}
