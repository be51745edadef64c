// A copy inherits only the shell variables listed here. Any other could be a secret, or point to the user's own
// database.
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join, relative } from 'node:path';
import { shellEnvironment } from '../system/environment.ts';

type Variables = Record<string, string | undefined>;

const SYSTEM_VARIABLES = /^(PATH|HOME|USER|LOGNAME|SHELL|LANG|LC_\w+|TZ|TERM|TMPDIR|NO_COLOR|CI)$/;
const WINDOWS_VARIABLES =
  /^(Path|PATHEXT|SystemRoot|SystemDrive|windir|ComSpec|TE?MP|USERPROFILE|(LOCAL)?APPDATA|Program\w+)$/i;
const TOOLCHAIN_VARIABLES =
  /^((JAVA|GEM|VOLTA|CARGO|RUSTUP|PNPM|COREPACK)_HOME|(PYENV|RBENV|NODENV)_(ROOT|VERSION)|(NVM|ASDF|ASDF_DATA|MISE_DATA)_DIR|GOROOT|GEM_PATH|VIRTUAL_ENV|CONDA_PREFIX)$/;
/** Variables that point to extra CA certificates, as companies often set. */
export const CERTIFICATE_VARIABLES = /^(SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL)_CA_BUNDLE|PIP_CERT)$/;
/** Matches the environment variables that hold package managers' settings and tokens. */
const INSTALL_VARIABLES =
  /^((NPM|PNPM|YARN|BUN|COREPACK|PIP|UV|POETRY|BUNDLE|COMPOSER|XDG)_\w+|NODE_AUTH_TOKEN|GO(PROXY|PRIVATE|FLAGS))$/;
/**
 * Only some `npm_config_…` variables are safe: `npx` sets others, including one that installs into the user's checkout.
 */
const REGISTRY_VARIABLES = /^(npm_config_(.*registry|.*_auth\w*|userconfig|cafile|\w*proxy)|(https?|no)_proxy)$/i;

/** The shell variables that every command in the copy inherits. `root` is the path of the user's checkout. */
export function inheritedVariables(root: string, copy: string): Variables {
  const variables = shellVariables([SYSTEM_VARIABLES, WINDOWS_VARIABLES, TOOLCHAIN_VARIABLES, CERTIFICATE_VARIABLES]);
  const name = Object.keys(variables).find((one) => one.toUpperCase() === 'PATH') ?? 'PATH';
  const folders = (variables[name] ?? '').split(delimiter).map((folder) => {
    const path = relative(root, folder);
    const isInCheckout = isAbsolute(folder) && !path.startsWith('..') && !isAbsolute(path);
    // Point PATH entries inside the checkout, such as node_modules/.bin, at the copy instead.
    const hasCounterpart = isInCheckout && (path.includes('node_modules') || existsSync(join(copy, path)));
    return hasCounterpart ? join(copy, path) : folder;
  });
  return { ...variables, [name]: folders.join(delimiter) };
}

/** The extra variables for set-up commands that run outside the sandbox. */
export function installVariables(): Variables {
  return shellVariables([INSTALL_VARIABLES, REGISTRY_VARIABLES]);
}

function shellVariables(patterns: RegExp[]): Variables {
  const isListed = (name: string): boolean => patterns.some((pattern) => pattern.test(name));
  return Object.fromEntries(Object.entries(shellEnvironment()).filter(([name]) => isListed(name)));
}
