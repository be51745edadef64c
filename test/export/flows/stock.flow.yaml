steps:
  - goto: /stock
  - { expect: text, value: In stock, timeout: 1 }
