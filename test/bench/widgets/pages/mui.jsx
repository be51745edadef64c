import {
  Autocomplete,
  Checkbox,
  FormControlLabel,
  MenuItem,
  Radio,
  RadioGroup,
  Switch,
  TextField,
} from '@mui/material';
import { createRoot } from 'react-dom/client';
import { FRUIT, reporting, SIZES } from './fruit.js';

const on =
  (name, key = 'value') =>
  ({ target }) =>
    reporting(name)(target[key]);
const items = FRUIT.map((name) => (
  <MenuItem key={name} value={name}>
    {name}
  </MenuItem>
));

createRoot(root).render(
  <>
    <TextField select fullWidth label="Fruit" defaultValue="Apple" onChange={on('fruit')}>
      {items}
    </TextField>
    <TextField
      select
      fullWidth
      label="Basket"
      defaultValue={[]}
      slotProps={{ select: { multiple: true } }}
      onChange={on('basket')}
    >
      {items}
    </TextField>
    <Autocomplete
      options={FRUIT}
      defaultValue="Apple"
      onChange={(_, one) => reporting('search')(one)}
      renderInput={(props) => <TextField {...props} label="Search" />}
    />
    <FormControlLabel label="Gift" control={<Checkbox onChange={on('gift', 'checked')} />} />
    <FormControlLabel label="News" control={<Switch onChange={on('news', 'checked')} />} />
    <RadioGroup aria-label="Size" onChange={on('size')}>
      {SIZES.map((size) => (
        <FormControlLabel key={size} value={size} label={size} control={<Radio />} />
      ))}
    </RadioGroup>
  </>,
);
