version: 1
steps:
  - goto: /
  - expect: text
    value: "Total: 30.00"
    timeout: 200
