export interface PanelOption {
  value: string;
  label: string;
  dataset: { path?: string };
}

/** Finds a route in the audit panel's dropdown, by name or a pattern like `/users/:id`. Also runs in the page. */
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

/** The names that the audit extension may use for a route: with or without a trailing slash or the base path. */
export function optionNames(appUrl: string, route: string): string[] {
  const base = new URL(appUrl).pathname.replace(/\/$/, '');
  const otherSlash = route.endsWith('/') ? route.slice(0, -1) : `${route}/`;
  return [...new Set([route, otherSlash, base + route])].filter(Boolean);
}

/** Parses a dropdown entry in the form `path | value | label`. Undefined if it was censored or is ambiguous. */
export function parseOption(listed: string): PanelOption | undefined {
  const [path, value, label, ...rest] = listed.split(' | ');
  return value === undefined || label === undefined || rest.length > 0
    ? undefined
    : { value, label, dataset: { path } };
}
