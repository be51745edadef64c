// Tells from a file's name whether it is meant to hold secrets. Source files, such as `secrets.ts`, do not count.

/** `.env`, `.env.local`, `.envrc`, Compose's `db.env` and Wrangler's `.dev.vars`. */
export const DOTENV_NAME = /^\.env|\.env$|^\.dev\.vars/i;

const KEY_FILE =
  /(^|[._-])id_(rsa|dsa|ecdsa|ed25519)[\w-]*$|\.(pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|ovpn|tfvars|tfstate)(\.json)?$/i;
const LOGIN_FILE = /^(\.?(npmrc|pypirc|netrc|pgpass|htpasswd|git-credentials|dockercfg|kubeconfig)|wp-config\.php)$/i;
const DATA_FILE = /^\.?[^.]+$|(?<!\.flow)\.(ya?ml|json[c5]?|toml|ini|cfg|conf|properties|xml|plist|txt|csv|enc)$/i;
const SECRET_NAME = /(^|[._-])(secrets?|credentials?|passwords|service[_-]?account(key)?)([._-]|$)/i;
const SECRET_FOLDER = /(^|\/)\.?secrets\//i;
/** Every file in these folders is secret, such as `.envs/.production/.django`. */
const KEY_FOLDER = /(^|\/)\.(env[^/]*|ssh|aws|kube|gnupg)\//i;

/** Whether a file is meant to hold secrets, judged by its path. `path` must use forward slashes. */
export function holdsSecrets(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1).replace(/(\.(bak|old|orig|backup)|~)$/i, '');
  if (DOTENV_NAME.test(name) || KEY_FILE.test(name) || LOGIN_FILE.test(name) || KEY_FOLDER.test(path)) return true;
  return DATA_FILE.test(name) && (SECRET_NAME.test(name) || SECRET_FOLDER.test(path));
}
