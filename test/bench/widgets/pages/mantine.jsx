import '@mantine/core/styles.css';
import { Checkbox, MantineProvider, MultiSelect, PinInput, Radio, Select, Switch } from '@mantine/core';
import { createRoot } from 'react-dom/client';
import { FRUIT, reporting, SIZES } from './fruit.js';

const ticking =
  (name) =>
  ({ target }) =>
    reporting(name)(target.checked);

createRoot(root).render(
  <MantineProvider>
    <Select label="Fruit" data={FRUIT} defaultValue="Apple" onChange={reporting('fruit')} />
    <MultiSelect label="Basket" data={FRUIT} onChange={reporting('basket')} />
    <Select label="Search" data={FRUIT} searchable limit={5} defaultValue="Apple" onChange={reporting('search')} />
    <Checkbox label="Gift" onChange={ticking('gift')} />
    <Switch label="News" onChange={ticking('news')} />
    <Radio.Group label="Size" onChange={reporting('size')}>
      {SIZES.map((size) => (
        <Radio key={size} value={size} label={size} />
      ))}
    </Radio.Group>
    <PinInput length={6} onComplete={reporting('code')} />
  </MantineProvider>,
);
