export interface PanelOption {
  value: string;
  label: string;
  dataset: { path?: string };
}

/** Finds the option with one of these names, or else one whose path pattern matches the first. Also runs in the page. */
export function pickOption<Option extends PanelOption>(options: Option[], names: string[]): Option | undefined {
  const segments = String(names[0]).split('?')[0]?.split('/') ?? [];
  const fits = (pattern: string[] = []): boolean =>
    pattern.length === segments.length &&
    pattern.every((part, index) => part === segments[index] || (/^[:[*]/.test(part) && segments[index]));
  return (
    options.find(({ dataset, value, label }) => names.some((name) => [dataset.path, value, label].includes(name))) ??
    options.find(({ dataset }) => fits(dataset.path?.split('/')))
  );
}

/** The spellings under which an extension may know a route. */
export function optionNames(appUrl: string, route: string): string[] {
  const base = new URL(appUrl).pathname.replace(/\/$/, '');
  const otherSlash = route.endsWith('/') ? route.slice(0, -1) : `${route}/`;
  return [...new Set([route, otherSlash, base + route])].filter(Boolean);
}

/** Reads an option as the page script lists it. Undefined if Claude in Chrome withheld it, or it is ambiguous. */
export function parseOption(listed: string): PanelOption | undefined {
  const [path, value, label, ...rest] = listed.split(' | ');
  return value === undefined || label === undefined || rest.length > 0
    ? undefined
    : { value, label, dataset: { path } };
}
