import type { ElementQuery, MailQuery, Step } from './steps.ts';
import { targetOf, verbOf } from './steps.ts';

/** Describes a locator in words, such as `the button "Delete" in the row with "{unique}"`. */
export function describeTarget(target: ElementQuery | undefined): string {
  if (!target) return 'the page';
  const { role, name, text, label, field, testId, css, has, nth, frame } = target;
  const parts = [
    role && `the ${role}`,
    name && quoted(name),
    text && `the text ${quoted(text)}`,
    label && !field && `the field ${quoted(label)}`,
    field && `the field named ${quoted(field)}`,
    testId && `the element with the test id ${quoted(testId)}`,
    css && `the element ${css}`,
    has && `with ${quoted(has)}`,
    nth !== undefined && `(number ${nth + 1})`,
    target.in && `in ${describeTarget(target.in)}`,
    frame && `in the frame ${typeof frame === 'string' ? frame : `of ${describeTarget(frame)}`}`,
  ];
  return parts.filter(Boolean).join(' ');
}

/** Describes a step in words, such as `click the button "Save"` or `expect the page to contain "Saved"`. */
export function describeStep(step: Step): string {
  const verb = verbOf(step);
  const target = describeTarget(targetOf(step));
  const value = [step.value ?? []].flat().map(quoted).join(', ');
  switch (verb) {
    case 'expect':
      return `expect ${describeExpectation(step)}`;
    case 'goto':
      return `go to ${step.goto}${step.as ? ` as ${step.as}` : ''}`;
    case 'remember':
      return `remember ${describeReading(step)} as ${step.remember}`;
    case 'mail':
      return `open the ${describeMail(step.mail as MailQuery)}`;
    case 'submit':
      return `submit the form of ${target}`;
    case 'run':
      return `run ${step.run}`;
    case 'fill':
      return `fill ${target} with ${value}`;
    case 'select':
    case 'press':
    case 'upload':
      return `${verb} ${value} in ${target}`;
    case 'drag':
      return `drag ${target} to ${describeTarget(step.to)}`;
    default:
      return `${verb.replace('dbl', 'double-')} ${target}`;
  }
}

export function describeExpectation(step: Step): string {
  const { expect, target, value, of, by = 0 } = step;
  const [element, text] = [describeTarget(target), quoted(`${value}`)];
  return {
    visible: `${element} to be visible`,
    absent: `${element} to be absent`,
    text: `${element} to contain ${text}`,
    value: `${element} to have the value ${text}`,
    checked: `${element} to be ${value === 'false' ? 'unchecked' : 'checked'}`,
    count: `${value} of ${element}`,
    change: `${describeReading(step)} to be ${by === 0 ? 'equal to' : `${Math.abs(by)} ${by < 0 ? 'lower' : 'higher'} than`} the remembered ${of}`,
    order: `${element} to show ${[value ?? []].flat().map(quoted).join(', ')} in this order`,
    unchanged: `${describeReading(step)} to read like the remembered ${of}`,
    differs: `${describeReading(step)} to differ from the remembered ${of}`,
    url: `the address to match ${text}`,
  }[expect ?? 'visible'];
}

export function describeMail({ to, subject }: MailQuery): string {
  return `mail to ${to}${subject ? ` with ${quoted(subject)} in its subject` : ''}`;
}

function describeReading({ target, pattern }: Step): string {
  return pattern ? `${quoted(pattern)} in ${describeTarget(target)}` : describeTarget(target);
}

// Not `JSON.stringify`: its escapes would keep the redactor from recognising a secret.
export function quoted(text: string): string {
  return `"${text}"`;
}
