import { createApp, h, reactive } from 'vue';
import { reporting } from './fruit.js';

/** Mounts a kit's controls. `draw` gets a function that makes a control whose value is reported under a name. */
export function vueForm(plugin, draw) {
  const values = reactive({ fruit: 'Apple', basket: [], gift: false, news: false });
  const control = (component, name, props, children) => {
    const update = (value) => {
      values[name] = value;
      reporting(name)(value);
    };
    return h(component, { ...props, modelValue: values[name], 'onUpdate:modelValue': update }, children);
  };
  createApp({ render: () => draw(control) })
    .use(plugin)
    .mount(root);
}
