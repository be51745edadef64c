// The flows of a project, exported and run under @playwright/test.
import { runExported } from '../../rig/exported.ts';

/** Exports the project as it is configured now. The returned function runs the specs whose file matches `grep`. */
export async function exportedFlows(project, grep: string) {
  const { code, output } = await project.run('export', '--force');
  if (code !== 0) throw new Error(`The export failed: ${output}`);
  const env = await secretsOf(project);
  return async () => {
    const tests = await runExported(project, { args: ['--workers=2', `flows/.*(${grep})`], env });
    const failedSetUp = tests.find(({ file, status }) => !file.startsWith('flows/') && status !== 'passed');
    if (failedSetUp) throw new Error(`${failedSetUp.title} failed: ${failedSetUp.errors}`);
    return tests.filter(({ file }) => file.startsWith('flows/')).map((one) => ({ ...one, attempts: 1 }));
  };
}

/** The config has its passwords as text, and the export reads each from a variable that is named after its section. */
async function secretsOf(project) {
  const { default: config } = await import(project.path('runner.config.ts'));
  const logins = Object.entries(config.auth?.logins ?? {});
  return Object.fromEntries(logins.map(([section, { password }]) => [`${section.toUpperCase()}_PASSWORD`, password]));
}

/** Whether the first error is that of an assertion in the spec, and not of an action, the clean-up or a page check. */
export function failsOnAssertion({ status, failedLine }): boolean {
  return status === 'failed' && /\b(expect|openMail)\(|\.to[A-Z]/.test(failedLine);
}
