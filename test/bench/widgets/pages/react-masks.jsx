import { OTPInput } from 'input-otp';
import Inputmask from 'inputmask';
import { createRoot } from 'react-dom/client';
import { NumericFormat, PatternFormat } from 'react-number-format';

const masked = (name, mask) => (input) => {
  Inputmask(mask).mask(input);
  input.addEventListener('blur', () => report(name, input.inputmask.unmaskedvalue()));
};
const slots = ({ slots }) => slots.map(({ char }) => <span style={{ padding: 10 }}>{char ?? '_'}</span>);

createRoot(root).render(
  <>
    <NumericFormat
      aria-label="Price"
      defaultValue={12.5}
      thousandSeparator
      prefix="$"
      decimalScale={2}
      fixedDecimalScale
      onValueChange={({ floatValue }) => report('price', floatValue)}
    />
    <PatternFormat aria-label="Card" format="#### ####" mask="_" onValueChange={({ value }) => report('card', value)} />
    <input aria-label="Phone" defaultValue="5550000000" ref={masked('phone', '(999) 999-9999')} />
    <input aria-label="Total" defaultValue="12.5" ref={masked('total', 'currency')} />
    <OTPInput aria-label="Code" maxLength={6} render={slots} onComplete={(code) => report('code', code)} />
  </>,
);
