// Runs inside the page. This code is also pasted into the script that claude runs, so avoid backticks and backslashes.

/** The text of the dev server's compile-error overlay (Vite, Next.js or webpack), if the page shows one. */
export function readBuildError(): string | undefined {
  const overlay = document.querySelector<HTMLIFrameElement>(
    'vite-error-overlay,nextjs-portal,#webpack-dev-server-client-overlay',
  );
  const inside = overlay?.shadowRoot ?? overlay?.contentDocument;
  const text = inside?.querySelector<HTMLElement>('.window,body,[data-nextjs-dialog]')?.innerText;
  // Next's and webpack's overlays also show warnings and runtime errors. Only the title marks a build error.
  const isOfBuild = /^(Build Error|Failed to compile.?)$|^Compiled with problems.*^ERROR/ms;
  return text && (overlay?.matches('vite-error-overlay') || isOfBuild.test(text)) ? text : undefined;
}
