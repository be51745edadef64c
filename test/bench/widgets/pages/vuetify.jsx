import { h } from 'vue';
import { createVuetify } from 'vuetify';
import { VAutocomplete, VCheckbox, VRadio, VRadioGroup, VSelect, VSwitch } from 'vuetify/components';
import 'vuetify/styles';
import { FRUIT, SIZES } from './fruit.js';
import { vueForm } from './vue-form.js';

vueForm(createVuetify(), (control) => [
  control(VSelect, 'fruit', { label: 'Fruit', items: FRUIT }),
  control(VSelect, 'basket', { label: 'Basket', items: FRUIT, multiple: true }),
  control(VAutocomplete, 'search', { label: 'Search', items: FRUIT }),
  control(VCheckbox, 'gift', { label: 'Gift' }),
  control(VSwitch, 'news', { label: 'News' }),
  control(VRadioGroup, 'size', {}, () => SIZES.map((size) => h(VRadio, { label: size, value: size }))),
]);
