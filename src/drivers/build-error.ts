// Runs inside the page. It is also part of the page script, so it has no backticks or backslashes.

/** The text of a dev server's overlay that says that the app did not compile, if one covers the page. */
export function readBuildError(): string | undefined {
  const overlay = document.querySelector<HTMLIFrameElement>(
    'vite-error-overlay,nextjs-portal,#webpack-dev-server-client-overlay',
  );
  const inside = overlay?.shadowRoot ?? overlay?.contentDocument;
  const text = inside?.querySelector<HTMLElement>('.window,body,[data-nextjs-dialog]')?.innerText;
  // Next's and webpack's overlays also show warnings and errors at run time. Their titles tell which it is.
  const isOfBuild = /^(Build Error|Failed to compile.?)$|^Compiled with problems.*^ERROR/ms;
  return text && (overlay?.matches('vite-error-overlay') || isOfBuild.test(text)) ? text : undefined;
}
