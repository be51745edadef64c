import { checks, fills, selects, selectsAll } from '../../rig/widgets/steps.ts';
import type { WidgetCase } from '../../rig/widgets/widget-app.ts';

const CODE = 'if (a) {\n  b("c");\n}';
const box = (name: string) => `{ role: combobox, name: ${name} }`;

/** The controls that every kit's page has. `targets` replaces a locator, or leaves a control out with `null`. */
function kit(page: string, targets = {}): Record<string, WidgetCase> {
  const { fruit, basket, search, gift, news, radio, size } = {
    ...{ fruit: box('Fruit'), basket: box('Basket'), search: box('Search') },
    ...{ gift: '{ role: checkbox, name: Gift }', news: '{ label: News }' },
    ...{ radio: '{ role: radio, name: Large }', size: '{ role: radiogroup }' },
    ...targets,
  };
  const cases = {
    select: fruit && [page, selects(fruit, 'Pear'), { fruit: 'pear' }],
    'last option': fruit && [page, selects(fruit, 'Plum'), { fruit: 'plum' }],
    'multiple select': basket && [page, selectsAll(basket, ['Pear', 'Plum']), { basket: 'pear,plum' }],
    'searchable select': search && [page, selects(search, 'Plum'), { search: 'plum' }],
    checkbox: gift && [page, checks(gift), { gift: 'true' }],
    switch: news && [page, checks(news), { news: 'true' }],
    'radio button': radio && [page, checks(radio), { size: 'large' }],
    'radio group': size && [page, selects(size, 'Large'), { size: 'large' }],
  };
  return Object.fromEntries(Object.entries(cases).flatMap(([name, one]) => (one ? [[`${page}: ${name}`, one]] : [])));
}

function list(name: string): WidgetCase {
  const steps = ['{ expect: count, target: { css: .row, has: Order }, value: 300 }', 'click: { text: Order 201 }'];
  return ['lists', [`goto: /lists?${name}`, ...steps], { row: 'Order 201' }];
}

const ONLY_SELECTS = { search: null, gift: null, news: null, radio: null, size: null };
const fillsCode = ['{ fill: { css: "#root input[size=\'1\'], #root [inputmode=text]", nth: 0 }, value: "123456" }'];

export const CASES: Record<string, WidgetCase> = {
  'react-number-format: number': ['react-masks', fills('{ label: Price }', '1234.5', '$1,234.50'), { price: 1234.5 }],
  'react-number-format: pattern': [
    'react-masks',
    fills('{ label: Card }', '12345678', '1234 5678'),
    { card: '12345678' },
  ],
  'Inputmask: pattern': [
    'react-masks',
    fills('{ label: Phone }', '5551234567', '(555) 123-4567'),
    { phone: '5551234567' },
  ],
  'Inputmask: currency': ['react-masks', fills('{ label: Total }', '1234.5', '1,234.50'), { total: '1234.50' }],
  'input-otp': ['react-masks', fills('{ label: Code }', '123456'), { code: '123456' }],
  'Monaco: by role': ['monaco', fills('{ role: textbox, name: Source }', CODE), { text: CODE }],
  'Monaco: by its wrapper': ['monaco', fills('{ role: code }', CODE), { text: CODE }],
  'Monaco: with a textarea': [
    'monaco',
    ['goto: /monaco?textarea', ...fills('{ label: Source }', CODE)],
    { text: CODE },
  ],
  Tiptap: ['rich-text', fills('{ css: .tiptap }', 'One\nTwo'), { tiptap: '<p>One</p><p>Two</p>' }],
  Quill: ['rich-text', fills('{ css: "#quill" }', 'One\nTwo'), { quill: 'One\nTwo\n' }],
  ...kit('mui', { fruit: '{ label: Fruit }', basket: '{ label: Basket }' }),
  ...kit('antd', { fruit: '{ label: Fruit }', basket: '{ label: Basket }', search: '{ label: Search }' }),
  'antd: code': ['antd', fillsCode, { code: '123456' }],
  ...kit('radix', { basket: null }),
  ...kit('headless-ui', { fruit: '{ role: button, nth: 1 }', basket: '{ role: button, nth: 2 }' }),
  ...kit('mantine'),
  'mantine: code': ['mantine', fillsCode, { code: '123456' }],
  ...kit('tom-select', ONLY_SELECTS),
  ...kit('select2', { ...ONLY_SELECTS, fruit: '{ role: combobox, nth: 0 }', basket: '{ role: combobox, nth: 1 }' }),
  'select2: by its label': ['select2', selects('{ label: Fruit }', 'Pear'), { fruit: 'pear' }],
  ...kit('react-aria', { fruit: '{ css: "#fruit" }', basket: null }),
  ...kit('vuetify'),
  ...kit('element-plus'),
  ...kit('choices', { ...ONLY_SELECTS, fruit: '{ role: combobox, nth: 0 }', basket: '{ role: combobox, nth: 2 }' }),
  Lexical: ['lexical', fills('{ label: Notes }', 'New text'), { text: 'New text' }],
  '@hello-pangea/dnd': ['pangea', ['{ drag: { text: One }, to: { text: Three } }'], { order: 'Two,Three,One' }],
  'react-window': list('window'),
  'react-virtuoso': list('virtuoso'),
  'AG Grid': list('grid'),
};
