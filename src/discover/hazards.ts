const SIGNS_OUT = /\b((log|sign) ?(me )?(out|off)|end session|abmelden|d[ée]connexion|cerrar sesi[oó]n)\b/;
const DESTROYS =
  /\b(delete|destroy|remove|purge|wipe|erase|revoke|deactivate|disable|unsubscribe|terminate|impersonate)\b/;
/** Harmless within a title, and an order by themselves. */
const ORDERS =
  /^(reset|clear|drop|disconnect|ban|(cancel|reset|clear|drop|close|empty) (all|account|order|subscription|data|db|cache|trash))$/;
const FILE =
  /\.(pdf|zip|gz|tar|csv|xlsx?|docx?|pptx?|png|jpe?g|gif|webp|svg|ico|mp[34]|webm|json|xml|txt|rss|css|js|ics|dmg|exe)$/i;

export interface Link {
  href: string;
  /** All that a person or a screen reader would read on it. */
  text: string;
  /** What a framework would send in place of GET. */
  method?: string;
  isDownload?: boolean;
  /** It is known to open a confirmation page, as the delete links of Django's admin do. */
  onlyAsks?: boolean;
}

/** Why a link must not be followed, if it must not. In doubt a page is left out, and listed. */
export function hazardOf(route: string, { text = '', method, isDownload }: Partial<Link> = {}): string | undefined {
  const parts = [...route.split(/[/?&=#]/), text].map(wordsOf);
  if (parts.some((words) => SIGNS_OUT.test(words))) return 'it signs out';
  const isOrder = parts.some((words) => DESTROYS.test(words) || ORDERS.test(words));
  if (isOrder || (method && method.toLowerCase() !== 'get')) return 'it may destroy or change something';
  return isDownload || FILE.test(route.replace(/[?#].*/, '')) ? 'it is a file' : undefined;
}

function wordsOf(text: string): string {
  return text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/%20|[\s_+.-]+/g, ' ')
    .trim()
    .toLowerCase();
}
