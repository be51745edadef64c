type InPage = (...args: never[]) => unknown;

/** Playwright sends a function to the page as source text, without its imports. The result has the helpers' source too. */
export function withHelpers<Main extends InPage>(main: Main, helpers: InPage[]): Main {
  return new Function('...args', `${helpers.join('\n')}; return (${main})(...args)`) as Main;
}
