// The steps that the cases of several libraries have in common.

/** Fills the field, and expects it to show `shown`. */
export const fills = (target: string, value: string, shown = value) => [
  `{ fill: ${target}, value: ${JSON.stringify(value)} }`,
  `{ expect: value, target: ${target}, value: ${JSON.stringify(shown)} }`,
];

/** Selects the option, and reads it back with `expect` and with `remember`. */
export const selects = (target: string, label: string) => [
  `{ select: ${target}, value: ${label} }`,
  `{ expect: value, target: ${target}, value: ${label} }`,
  `{ remember: shown, target: ${target} }`,
  `{ fill: { label: Remembered }, value: "{shown}" }`,
  `{ expect: value, target: { label: Remembered }, value: ${label} }`,
];

export const selectsAll = (target: string, labels: string[]) => [
  `{ select: ${target}, value: [${labels}] }`,
  `{ expect: value, target: ${target}, value: "${labels.join(', ')}" }`,
];

/** Checks the box, unchecks it unless it is a radio button, and checks it again. */
export const checks = (target: string) => [
  ...(target.includes('radio') ? [] : [`check: ${target}`, `uncheck: ${target}`]),
  `{ expect: checked, target: ${target}, value: false }`,
  `check: ${target}`,
  `{ expect: checked, target: ${target} }`,
];
