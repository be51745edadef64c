const transpiler = new Bun.Transpiler({ loader: 'js', minifyWhitespace: true, deadCodeElimination: false });

/** Returns a function that tests whether code equals `script`, ignoring quotes, spacing and function wrappers. */
export function scriptMatcher(script: string): (code: string) => boolean {
  const promise = script.replace(/^await /, '');
  const values = [`(${promise})`, `await (${promise})`, `await await (${promise})`];
  const bodies = values.flatMap((value) => [value, `{ return ${value} }`]);
  const functions = bodies.flatMap((body) => [`() => ${body}`, `async () => ${body}`]);
  const expressions = [...values, ...functions, ...functions.flatMap((one) => [`(${one})()`, `await (${one})()`])];
  const forms = new Set([...expressions, ...values.map((value) => `return ${value}`)].map(normalise));
  forms.delete(undefined);
  return (code) => forms.has(normalise(code));
}

function normalise(code: string): string | undefined {
  try {
    return transpiler.transformSync(`async function body() {\n${code}\n}`);
  } catch {
    return undefined;
  }
}
