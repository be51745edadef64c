// Matches the address bar against the paths in ROUTES.
auditKit.createRoutes = (paths, basePath = '') => {
  const isParameter = (segment) => /^[:[*]/.test(segment);
  const isPattern = (page) => paths[page].split('/').some(isParameter);
  // A path may be spelled with the base path, or without it.
  const baseOf = (path) => (path.startsWith(`${basePath}/`) ? '' : basePath);
  const urlOf = (page) => new URL(baseOf(paths[page]) + paths[page], location.href);
  const queryOf = ({ search, hash }) => new URLSearchParams([search, hash.split('?')[1]].join('&'));

  // `#/orders` names a page. A plain `#orders` is an anchor within a page, unless a path in ROUTES has one.
  function segmentsOf({ pathname, hash }, keepsAnchor) {
    const hashPath = keepsAnchor || /^#[!/]/.test(hash) ? hash.split('?')[0] : '';
    return `${pathname}/${hashPath}`.split(/[/#!]+/).filter(Boolean);
  }

  /** Whether this address shows `page`. It may have more query parameters than the page's path. */
  function isAt(page) {
    const url = urlOf(page);
    const [wanted, actual] = [url, location].map((address) => segmentsOf(address, url.hash !== ''));
    return (
      url.origin === location.origin &&
      wanted.length === actual.length &&
      wanted.every((segment, index) => isParameter(segment) || segment === actual[index]) &&
      [...queryOf(url)].every(([name, value]) => queryOf(location).has(name, value))
    );
  }

  /** The page that fits this address best: a real path before a pattern, and a longer path before a shorter. */
  function pageHere() {
    const byFit = (first, second) => isPattern(first) - isPattern(second) || paths[second].length - paths[first].length;
    return Object.keys(paths).filter(isAt).sort(byFit)[0];
  }

  /** A text that changes whenever the address moves to another view. A plain `#anchor` does not change it. */
  const viewHere = () => JSON.stringify([pageHere(), segmentsOf(location), `${queryOf(location)}`]);

  return { isPattern, urlOf, isAt, pageHere, viewHere };
};
