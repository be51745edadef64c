import type { PageCheck } from './page-check.ts';

const KEY = 'Blank page: it shows no text, image or control';

export const check: PageCheck = {
  needsDocument: true,
  isSymptom: true,
  async run({ tab }) {
    const isBlank = await tab.call(staysBlank);
    return isBlank ? [{ kind: 'assertion', message: KEY, key: KEY, isGeneric: true, hidesOtherFaults: true }] : [];
  },
};

// Runs inside the page.
async function staysBlank(): Promise<boolean> {
  const shows = (element: Element): boolean => {
    if (element.localName === 'nextjs-portal') return false;
    // A frame of the same origin shows what is in it. Any other cannot be read, and counts as content.
    const inner = (element as HTMLIFrameElement).contentDocument;
    if (inner) return element.checkVisibility({ visibilityProperty: true }) && !isBlank(inner);
    const hasText = [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.nodeValue?.trim());
    const isContent =
      hasText || element.matches('img,svg,canvas,video,iframe,frame,embed,object,input,select,textarea,button');
    if (isContent && element.checkVisibility({ visibilityProperty: true })) return true;
    return [...element.children, ...(element.shadowRoot?.children ?? [])].some(shows);
  };
  const isBlank = ({ contentType, body }: Document): boolean => contentType.includes('html') && !(body && shows(body));
  // An app that renders in the browser gets 3 s. That is counted in polls, so a busy machine gets more time.
  for (let poll = 0; isBlank(document); poll++) {
    if (poll === 60) return true;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return false;
}
