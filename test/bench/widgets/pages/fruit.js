// The same options for every kit. There are enough for a list to scroll, or to draw only some.
export const FRUIT = [
  'Apple',
  'Pear tree',
  'Pear',
  ...Array.from({ length: 60 }, (_, index) => `Kind ${index}`),
  'Plum',
];
export const OPTIONS = FRUIT.map((label) => ({ label, value: label.toLowerCase() }));
export const SIZES = ['Small', 'Large'];
/** Reports an option, its value, or a list of either, in lower case. */
export const reporting = (name) => (chosen) =>
  report(
    name,
    [chosen]
      .flat()
      .map((one) => one?.value ?? one)
      .join()
      .toLowerCase(),
  );
