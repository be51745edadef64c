import { Command } from 'cmdk';
import { Checkbox, Popover, RadioGroup, Select, Switch } from 'radix-ui';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import { FRUIT, reporting, SIZES } from './fruit.js';

const BOX = { width: 20, height: 20 };
const POPUP = { background: 'white', maxHeight: 200, overflow: 'auto' };

/** The combobox of shadcn/ui. */
function Search() {
  const [isOpen, setOpen] = useState(false);
  const [chosen, setChosen] = useState('');
  const choose = (name) => {
    setChosen(name);
    setOpen(false);
    reporting('search')(name);
  };
  return (
    <Popover.Root open={isOpen} onOpenChange={setOpen}>
      <Popover.Trigger role="combobox" aria-label="Search">
        {chosen || 'Choose…'}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content style={POPUP}>
          <Command>
            <Command.Input />
            <Command.List>
              {FRUIT.map((name) => (
                <Command.Item key={name} onSelect={choose}>
                  {name}
                </Command.Item>
              ))}
            </Command.List>
          </Command>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

createRoot(root).render(
  <form>
    <label htmlFor="fruit">Fruit</label>
    <Select.Root defaultValue="Apple" onValueChange={reporting('fruit')}>
      <Select.Trigger id="fruit">
        <Select.Value />
        <Select.Icon />
      </Select.Trigger>
      <Select.Portal>
        <Select.Content position="popper" style={POPUP}>
          <Select.Viewport>
            {FRUIT.map((name) => (
              <Select.Item key={name} value={name}>
                <Select.ItemText>{name}</Select.ItemText>
              </Select.Item>
            ))}
          </Select.Viewport>
        </Select.Content>
      </Select.Portal>
    </Select.Root>
    <Search />
    <Checkbox.Root id="gift" style={BOX} onCheckedChange={reporting('gift')} />
    <label htmlFor="gift">Gift</label>
    <Switch.Root id="news" style={BOX} onCheckedChange={reporting('news')} />
    <label htmlFor="news">News</label>
    <RadioGroup.Root aria-label="Size" onValueChange={reporting('size')}>
      {SIZES.map((size) => (
        <div key={size}>
          <RadioGroup.Item id={size} value={size} style={BOX} />
          <label htmlFor={size}>{size}</label>
        </div>
      ))}
    </RadioGroup.Root>
  </form>,
);
