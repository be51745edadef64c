import ElementPlus, { ElCheckbox, ElOption, ElRadio, ElRadioGroup, ElSelect, ElSwitch } from 'element-plus';
import 'element-plus/dist/index.css';
import { h } from 'vue';
import { FRUIT, SIZES } from './fruit.js';
import { vueForm } from './vue-form.js';

const options = () => FRUIT.map((value) => h(ElOption, { value }));

vueForm(ElementPlus, (control) => [
  control(ElSelect, 'fruit', { ariaLabel: 'Fruit' }, options),
  control(ElSelect, 'basket', { ariaLabel: 'Basket', multiple: true }, options),
  control(ElSelect, 'search', { ariaLabel: 'Search', filterable: true }, options),
  control(ElCheckbox, 'gift', { label: 'Gift' }),
  control(ElSwitch, 'news', { ariaLabel: 'News' }),
  control(ElRadioGroup, 'size', {}, () => SIZES.map((value) => h(ElRadio, { value }, () => value))),
]);
