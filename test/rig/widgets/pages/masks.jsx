import AutoNumeric from 'autonumeric';
import IMask from 'imask';

root.innerHTML = '<label>Price <input id="price"></label><label>Phone <input id="phone" value="5550000000"></label>';
const amount = new AutoNumeric('#price', 12.5, { currencySymbol: '$' });
price.addEventListener('autoNumeric:rawValueModified', () => report('price', amount.getNumericString()));
const mask = IMask(phone, { mask: '(000) 000-0000' }).on('accept', () => report('phone', mask.unmaskedValue));
