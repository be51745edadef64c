/**
 * Runs inside the page, and is self-contained. Whether a click on the element only changes the view, as a tab, pager,
 * sort, search or expander does. It judges whatever is at the element's centre, such as an open menu's entry.
 */
export function onlyShows(element: Element): boolean {
  const PRESSABLE = `a, button, summary, input, label, li, th, [role]:not([role=img], [role=presentation], [role=none]),
    [onclick], [aria-expanded], [aria-haspopup]`;
  const SETS_A_STATE = '[aria-pressed], [aria-checked], [role=switch], [role=option], [type=checkbox], [type=radio]';
  // A tab bar may also hold a button or a dropdown of actions, and those are not tabs.
  const TAB = '[role=tab], [data-toggle=tab], [data-bs-toggle=tab], .tab, .nav-tabs :not(.btn, .dropdown-menu *)';
  // A menu's title that is also a real link is not an expander, because a click would follow the link.
  const LINK = '[href]:not([href^="#"], [href^="javascript:"])';
  const EXPANDER = `:is(summary, [aria-expanded], [aria-haspopup], [data-toggle=collapse], [data-bs-toggle=collapse]):not(
    [aria-expanded=true], [aria-haspopup=false]:not([aria-expanded]), [open] > summary, ${LINK})`;
  const IN_PAGER =
    ':is([class*=pagina i], [class~=pager], [aria-label*=pagina i]):not(:has(table, li li, article, h1, h2, h3)) *';
  const SORT = '[aria-sort], [aria-sort] *, [data-sort], th[class*=sort i], th[class*=sort i] *, th [class*=sort i]';
  const SEARCH_FORM = '[role=search], search, form:has([type=search], [name=q], [name=query], [name=search])';
  const SUBMIT = 'button:not([type=button], [type=reset]), input:is([type=submit], [type=image])';
  // The labels of view-only controls, for controls whose markup does not show their purpose.
  const NAME = /^((load|show) more|(next|previous) page|search|sort( by .*)?)\W*$/i;

  element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  const { left, top, width, height } = element.getBoundingClientRect();
  const hit = (element.getRootNode() as Document).elementFromPoint(left + width / 2, top + height / 2);
  const control = (hit && element.contains(hit) ? hit : element).closest(PRESSABLE) ?? element;
  if (control.matches(SETS_A_STATE)) return false;

  // Only a search form's first button searches. The others may change the records that were found.
  const isSearch = control.closest(SEARCH_FORM)?.querySelector(SUBMIT) === control;
  const name = (control.ariaLabel || control.textContent).trim();
  // A pagination bar may also hold actions such as "Mark all as read", so require a number, an arrow or "next".
  const marks = [name, control.getAttribute('class'), control.closest('li')?.className].join(' ');
  const turnsPage = /\d|^\P{L}*$/u.test(name) || /next|prev|first|last|pag[ei]/i.test(marks);
  const isPager = control.matches('[rel~=next], [rel~=prev]') || (control.matches(IN_PAGER) && turnsPage);
  if (isPager || (isSearch && !control.closest('tr'))) return true;
  return control.matches([TAB, EXPANDER, SORT].join()) || NAME.test(name);
}
