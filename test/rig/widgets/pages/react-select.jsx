import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import Select from 'react-select';
import AsyncSelect from 'react-select/async';

const options = ['Apple', 'Pear tree', 'Pear', 'Plum'].map((label) => ({ label, value: label.toLowerCase() }));
const search = async (text) => options.filter(({ label }) => label.includes(text));
const reporting = (name) => (chosen) =>
  report(
    name,
    [chosen]
      .flat()
      .map(({ value }) => value)
      .join(),
  );

function OffByOne() {
  const [value, setValue] = useState();
  return (
    <Select
      aria-label="Wrong"
      options={options}
      value={value}
      onChange={(one) => setValue(options[options.indexOf(one) - 1])}
    />
  );
}

createRoot(root).render(
  <>
    <label htmlFor="fruit">Fruit</label>
    <Select inputId="fruit" options={options} defaultValue={options[0]} onChange={reporting('fruit')} />
    <Select aria-label="Basket" options={options} isMulti onChange={reporting('basket')} />
    <Select aria-label="Fixed" options={options} isSearchable={false} onChange={reporting('fixed')} />
    <AsyncSelect aria-label="Remote" loadOptions={search} onChange={reporting('remote')} />
    <OffByOne />
    <Select aria-label="Stuck" options={options} value={options[0]} />
  </>,
);
