/**
 * Text as a person reads it: with single spaces, and without invisible characters such as soft hyphens and direction
 * marks. A no-break space inside a number stays, since it groups thousands. This also runs inside the page.
 */
export function plainText(text: string): string {
  return text
    .replace(/\p{Default_Ignorable_Code_Point}/gu, '')
    .normalize()
    .replace(/(?!(?<=\d)[\xa0\u202f]\d)\s+/g, ' ')
    .trim();
}
