import { Checkbox, Form, Input, Radio, Select, Switch } from 'antd';
import { createRoot } from 'react-dom/client';
import { OPTIONS, reporting, SIZES } from './fruit.js';

const onChange = (changed) => {
  for (const [name, value] of Object.entries(changed)) reporting(name)(value);
};

createRoot(root).render(
  <Form initialValues={{ fruit: 'apple' }} onValuesChange={onChange}>
    <Form.Item name="fruit" label="Fruit">
      <Select options={OPTIONS} />
    </Form.Item>
    <Form.Item name="basket" label="Basket">
      <Select options={OPTIONS} mode="multiple" placeholder="Choose" />
    </Form.Item>
    <Form.Item name="search" label="Search">
      <Select options={OPTIONS} showSearch placeholder="Choose" />
    </Form.Item>
    <Form.Item name="gift" valuePropName="checked">
      <Checkbox>Gift</Checkbox>
    </Form.Item>
    <Form.Item name="news" label="News">
      <Switch />
    </Form.Item>
    <Form.Item name="size">
      <Radio.Group options={SIZES} optionType="button" />
    </Form.Item>
    <Form.Item name="code">
      <Input.OTP />
    </Form.Item>
  </Form>,
);
