import * as UI from 'react-aria-components';
import { createRoot } from 'react-dom/client';
import { FRUIT, reporting, SIZES } from './fruit.js';

const list = (
  <UI.Popover style={{ background: 'white', overflow: 'auto' }}>
    <UI.ListBox>
      {FRUIT.map((name) => (
        <UI.ListBoxItem key={name} id={name}>
          {name}
        </UI.ListBoxItem>
      ))}
    </UI.ListBox>
  </UI.Popover>
);

createRoot(root).render(
  <>
    <UI.Select defaultSelectedKey="Apple" onSelectionChange={reporting('fruit')}>
      <UI.Label>Fruit</UI.Label>
      <UI.Button id="fruit">
        <UI.SelectValue />
      </UI.Button>
      {list}
    </UI.Select>
    <UI.ComboBox defaultSelectedKey="Apple" onSelectionChange={reporting('search')}>
      <UI.Label>Search</UI.Label>
      <UI.Input />
      <UI.Button>▼</UI.Button>
      {list}
    </UI.ComboBox>
    <UI.Checkbox onChange={reporting('gift')}>Gift</UI.Checkbox>
    <UI.Switch onChange={reporting('news')}>News</UI.Switch>
    <UI.RadioGroup aria-label="Size" onChange={reporting('size')}>
      {SIZES.map((size) => (
        <UI.Radio key={size} value={size}>
          {size}
        </UI.Radio>
      ))}
    </UI.RadioGroup>
  </>,
);
