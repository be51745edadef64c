import { signInByHand } from '../../browser/by-hand.ts';
import { savedLoginFile, sectionsOf } from '../../config/accounts.ts';
import { loadConfig } from '../../config/load.ts';
import { suggest } from '../../config/problems.ts';
import { SetupError } from '../../config/setup-error.ts';
import { borrowApp } from '../../recovery/borrow-app.ts';
import { saveLogin } from '../../state/logins.ts';
import { ask } from '../ask.ts';
import { EXIT } from '../exit.ts';
import { interruptSignal } from '../interrupt.ts';
import { type ConfigFlag, shown, warn } from '../whereabouts.ts';

export async function login(section: string, flags: ConfigFlag): Promise<number> {
  const config = await loadConfig(flags.config, { mayLackRoutes: true });
  const sections = sectionsOf(config);
  if (!sections.includes(section))
    throw new SetupError(`There is no section ${section}. ${suggest(section, sections)}`);

  const signal = interruptSignal();
  await using _app = await borrowApp(config, signal, console.log);
  const question = 'Sign in in the window. Then press Enter here, or close the window.';
  const session = await signInByHand(config, section, { signal, untilDone: (over) => ask(question, '', over), warn });
  const file = savedLoginFile(config, section);
  saveLogin(config.stateDir, file, session);

  console.log(`\nSaved the session of ${section} in ${shown(file)}, which only you can read.`);
  if (Object.hasOwn(config.auth.storageState, section))
    warn(`Remove auth.storageState.${section}, which goes before it.`);
  if (config.driver === 'claude') warn('Only the direct driver and discover use it. claude works in your own Chrome.');
  return EXIT.ok;
}
