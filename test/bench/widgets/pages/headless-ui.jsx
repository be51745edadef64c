import * as UI from '@headlessui/react';
import { createRoot } from 'react-dom/client';
import { FRUIT, reporting, SIZES } from './fruit.js';

const BOX = { display: 'inline-block', width: 20, height: 20 };
const POPUP = { background: 'white', maxHeight: 200 };
const Field = ({ label, children }) => (
  <UI.Field>
    <UI.Label>{label}</UI.Label>
    {children}
  </UI.Field>
);
const List = (props) => (
  <UI.Listbox {...props}>
    <UI.ListboxButton>{({ value }) => [value].flat().join(', ') || 'Choose'}</UI.ListboxButton>
    <UI.ListboxOptions anchor="bottom" style={POPUP}>
      {FRUIT.map((name) => (
        <UI.ListboxOption key={name} value={name}>
          {name}
        </UI.ListboxOption>
      ))}
    </UI.ListboxOptions>
  </UI.Listbox>
);

createRoot(root).render(
  <>
    <Field label="Fruit">
      <List defaultValue="Apple" onChange={reporting('fruit')} />
    </Field>
    <Field label="Basket">
      <List multiple defaultValue={[]} onChange={reporting('basket')} />
    </Field>
    <Field label="Search">
      <UI.Combobox defaultValue="Apple" onChange={reporting('search')}>
        <UI.ComboboxInput />
        <UI.ComboboxOptions anchor="bottom" style={POPUP}>
          {FRUIT.map((name) => (
            <UI.ComboboxOption key={name} value={name}>
              {name}
            </UI.ComboboxOption>
          ))}
        </UI.ComboboxOptions>
      </UI.Combobox>
    </Field>
    <Field label="Gift">
      <UI.Checkbox style={BOX} onChange={reporting('gift')} />
    </Field>
    <Field label="News">
      <UI.Switch style={BOX} onChange={reporting('news')} />
    </Field>
    <UI.RadioGroup aria-label="Size" onChange={reporting('size')}>
      {SIZES.map((size) => (
        <Field key={size} label={size}>
          <UI.Radio value={size} style={BOX} />
        </Field>
      ))}
    </UI.RadioGroup>
  </>,
);
