import { FRUIT, reporting } from './fruit.js';

/** Adds the native selects that a library then replaces. */
export function nativeSelects() {
  const options = FRUIT.map((name) => `<option>${name}`).join('');
  root.innerHTML = `<label for="fruit">Fruit</label><select id="fruit" name="fruit" style="width: 300px">${options}</select>
    <label for="basket">Basket</label><select id="basket" name="basket" style="width: 300px" multiple>${options}</select>`;
  const selects = [...root.querySelectorAll('select')];
  for (const select of selects) select.onchange = () => reporting(select.name)([...select.selectedOptions]);
  return selects;
}
