// Writes a flow's `afterwards`. The loader has already refused the steps that are unsafe as they are written.
import { beginsRemoval } from '../../flows/clean-up/clean-up.ts';
import { looksDestructive, looksForOwnData, onlyUndoes, picksOwnData } from '../../flows/files/clean-up-rules.ts';
import { cleanUpItemOf, type Flow, type Recording } from '../../flows/files/flow.ts';
import { UNIQUE, usesUnique } from '../../flows/files/placeholders.ts';
import { type ElementQuery, namesIn, type Step, targetOf } from '../../flows/files/steps.ts';
import type { FlowScope } from './flow-scope.ts';
import { locatorCode } from './locator-code.ts';
import { pathCode, stepCode, switchAccount } from './step-code.ts';

/** One `cleanUp.add` for each record, since a test that fails may have made only some of them. */
export function cleanUpCode(flow: Flow, recording: Recording, scope: FlowScope): string[] {
  const { steps, afterwards } = recording;
  const { accounts, secrets } = scope.context;
  const removals: Step[][] = [];
  for (const [index, step] of afterwards.entries()) {
    if (index === 0 || beginsRemoval(afterwards.slice(index))) removals.push([]);
    removals.at(-1)?.push(step);
  }
  const changesAccount = [...steps, ...afterwards].some(
    ({ as }) => as && accounts.codeOf(as) !== accounts.codeOf(flow.as),
  );

  return removals.map((removal) => {
    const [first = {}] = removal;
    scope.tabs.length = 1;
    if (changesAccount) scope.account = 'unknown';
    const start = first.goto ? [] : returnToLastPage(steps, scope);
    const body = onlyUndoes(recording) ? removal.flatMap((step) => stepCode(step, scope)) : guarded(removal, scope);
    const title = secrets.title(cleanUpItemOf(flow, first)?.text ?? 'Clean up');
    return `cleanUp.add(${title}, async () => {\n${[...start, ...body].join('\n')}\n});`;
  });
}

// A clean-up with no `goto` of its own begins where the flow ends, and a failed test may not have got there.
function returnToLastPage(steps: Step[], scope: FlowScope): string[] {
  const { goto, as } = steps.findLast((step) => step.goto && namesIn(step).length === 0) ?? {};
  return goto ? [`if (cleanUp.hasTestFailed) {\n${stepCode({ goto, as }, scope).join('\n')}\n}`] : [];
}

/** Ends early if the flow's record is not there, and lets no action reach another record's row. */
function guarded(steps: Step[], scope: FlowScope): string[] {
  let hasPicked = false;
  return steps.flatMap((step, index) => {
    const target = targetOf(step);
    if (step.goto) hasPicked = picksOwnData(step);
    if (step.goto && hasPicked)
      return [...switchAccount(step, scope), `await cleanUp.open(${pathCode(step.goto, scope)});`];

    const isChange = target && !step.expect && !step.hover && !picksOwnData(step) && !isSearch(step, steps[index - 1]);
    // With no step that names the record, only the page can show that an element is the flow's own.
    const mustBeOwn = isChange && !hasPicked && (looksDestructive(step) || !steps.slice(index).some(picksOwnData));
    const isExposed = mayReachOtherRow(step, hasPicked);
    const narrow = (locator: string): string => (isExposed ? `cleanUp.safe(${locator})` : locator);

    const isOptionalBanner = step.optional && !looksForOwnData(step) && !looksDestructive(step);
    const mayBeMissing = !hasPicked && !isOptionalBanner && (mustBeOwn || looksForOwnData(step));
    if (!mayBeMissing) return stepCode(step, scope, narrow);
    hasPicked = mustBeOwn || picksOwnData(step);
    if (step.expect) {
      const finding = `await cleanUp.find(${signOfRecord(step, scope)});`;
      return step.expect === 'visible' && step.timeout === undefined ? [finding] : [finding, ...stepCode(step, scope)];
    }
    const [found, locator] = [scope.names.variable('found'), locatorCode(target ?? {}, scope)];
    const finding = mustBeOwn ? `cleanUp.findOwn(${locator})` : `cleanUp.find(${narrow(locator)})`;
    return [`const ${found} = await ${finding};`, ...stepCode({ ...step, optional: false }, scope, () => found)];
  });
}

/** Whether the step types `{unique}`, or sends what the step before has typed. */
function isSearch(step: Step, previous: Step | undefined): boolean {
  if (step.fill) return usesUnique(step.value);
  const sends = step.submit || step.press || /^(search|filter|find|go|apply)\b/i.test(step.click?.name ?? '');
  return Boolean(sends && previous?.fill && usesUnique(previous.value));
}

function mayReachOtherRow(step: Step, hasPicked: boolean): boolean {
  const target = targetOf(step);
  // The flow's record may be inside another one, like a note inside a ticket.
  const opensOtherRecord = step.click?.role === 'link' && !hasPicked && !picksOwnData(step);
  return target !== undefined && !step.hover && !opensOtherRecord && !isInOwnRow(target);
}

function isInOwnRow({ in: outer, ...own }: ElementQuery): boolean {
  const isOwn =
    usesUnique([own.name, own.text, own.label]) || (/^(row|listitem)$/.test(`${own.role}`) && usesUnique(own));
  return isOwn || (outer !== undefined && isInOwnRow(outer));
}

function signOfRecord({ expect, target }: Step, scope: FlowScope): string {
  if (target && (usesUnique(target) || expect === 'value')) return locatorCode(target, scope);
  return `${scope.page}.getByText(${scope.text(UNIQUE)})`;
}
