import { usesUnique } from '../../flows/files/placeholders.ts';
import { functionOf, uploadPath } from '../../flows/files/step-rules.ts';
import { type Step, targetOf, verbOf } from '../../flows/files/steps.ts';
import { arrayOf, callOf, objectOf, stringOf } from '../code/literals.ts';
import { addressInApp, expectationCode } from './expectation-code.ts';
import type { FlowScope } from './flow-scope.ts';
import { hasSizelessRole, locatorCode } from './locator-code.ts';
import { carryFile, carryFunction, takesUnique } from './user-files.ts';

/** The statements for a step. `narrow` may restrict the locator that an action uses. */
export function stepCode(step: Step, scope: FlowScope, narrow = (locator: string): string => locator): string[] {
  const { remember, mail, pattern, timeout } = step;
  const { page } = scope;
  const target = targetOf(step);
  if (step.expect) return expectationCode(step, scope);
  if (remember) {
    const isOwn = usesUnique(target) || undefined;
    const options = objectOf({ pattern: pattern && scope.pattern(pattern, remember), isOwn, timeout });
    const reading = callOf('remember', locatorCode(target ?? { css: 'body' }, scope), options);
    return [`${scope.remembered(remember)} = await ${reading};`];
  }
  if (mail) {
    const query = objectOf({ to: scope.text(mail.to), subject: mail.subject && scope.text(mail.subject), timeout });
    return [`await openMail(${page}, ${query});`];
  }

  const switching = step.goto ? switchAccount(step, scope) : [];
  const element = target ? narrow(locatorCode(target, scope)) : '';
  const statement = withSideEffects(step, actionCode(step, element, scope), scope);
  if (step.optional && target) {
    const isThere = callOf(
      'appears',
      element,
      objectOf({ timeout, orHidden: step.upload || hasSizelessRole(target) ? true : undefined }),
    );
    return [`if (await ${isThere}) {\n${statement}\n}`];
  }
  const checksSession = step.goto && scope.account && !scope.hasCheckedSession && !step.download;
  if (checksSession) scope.hasCheckedSession = true;
  return [...switching, statement, ...(checksSession ? [`await expectSignedIn(${page});`] : [])];
}

/** The code for the path that a `goto` opens. */
export function pathCode(goto: string, scope: FlowScope): string {
  const path = addressInApp(goto, scope).replace(/^\/?/, '/');
  return scope.text(path, (code) => callOf('encodeURIComponent', code));
}

/** The statements that take the role of a `goto`, if it is not the current one. */
export function switchAccount({ as }: Step, scope: FlowScope): string[] {
  const account = scope.context.accounts.codeOf(as ?? scope.section);
  if (account === scope.account) return [];
  scope.account = account;
  scope.hasCheckedSession = false;
  return [`await ${callOf('switchSession', account && `${account}.session`)};`];
}

function actionCode(step: Step, element: string, scope: FlowScope): string {
  const { page, context } = scope;
  const verb = verbOf(step);
  const values = [step.value ?? []].flat();
  const oneOrAll = (codes: string[]): string | undefined => (codes.length === 1 ? codes[0] : (arrayOf(codes) ?? '[]'));
  // A shorter timeout only limits the wait for an optional element.
  const timeout = step.timeout && step.timeout > 20_000 ? step.timeout : undefined;
  const options = objectOf({ timeout });
  const mayStay = step.refused || step.opens || step.download || step.dialog === 'dismiss' || undefined;
  const controlOptions = objectOf({ timeout, mayStay });
  const fileCode = (name: string): string =>
    callOf('file', stringOf(carryFile(`${uploadPath(name, [context.config.flows.dir])}`, context)));

  switch (verb) {
    case 'goto':
      return `${page}.goto(${pathCode(`${step.goto}`, scope)})`;
    case 'reload':
      return `${page}.reload()`;
    case 'run': {
      const { file, name } = functionOf(`${step.run}`, context.config.flows.dir);
      return callOf(
        scope.imported(name, carryFunction(file, context)),
        page,
        takesUnique(file) ? '{ unique }' : undefined,
      );
    }
    case 'fill':
    case 'press':
      return callOf(`${element}.${verb}`, scope.text(values[0] ?? ''), options);
    case 'select':
      return callOf('choose', element, oneOrAll(values.map((value) => scope.text(value))), controlOptions);
    case 'check':
    case 'uncheck':
      return callOf('setChecked', element, `${verb === 'check'}`, controlOptions);
    case 'drag':
      return callOf(`${element}.dragTo`, locatorCode(step.to ?? {}, scope), '{ steps: 5 }');
    case 'submit':
      return callOf('submitForm', element, options);
    case 'upload':
      return callOf('uploadFiles', element, oneOrAll(values.map(fileCode)), options);
    default:
      return callOf(`${element}.${verb}`, options);
  }
}

function withSideEffects(
  { dialog, download, refused, closes, opens, optional }: Step,
  action: string,
  scope: FlowScope,
): string {
  const { page, tabs } = scope;
  const around = (helper: string, inner: string, last?: string): string => callOf(helper, page, `() => ${inner}`, last);
  let code = action;
  // Playwright dismisses a dialog by default, as a replay does.
  if (dialog && dialog !== 'dismiss')
    code = around('acceptingDialog', code, typeof dialog === 'object' ? scope.text(dialog.accept) : undefined);
  if (download) code = around('downloading', code);
  if (refused) code = around('refused', code);
  if (closes) code = around('closingPopup', code);
  if (closes && tabs.length > 1) tabs.pop();
  if (!opens) return `await ${code};`;
  // If an optional step is skipped, the flow goes on in the tab that it was in.
  tabs.push(scope.declare('popup', optional ? ` = ${page}` : ': Page'));
  return `${scope.page} = await ${around('openingPopup', code)};`;
}
