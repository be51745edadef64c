steps:
  - goto: /payments
  - fill: { label: Reference }
    value: "Rent {unique}"
  - fill: { label: Amount }
    value: "30"
  - click: { role: button, name: Pay }
  - reload: true
  - expect: text
    target: { role: row, has: "{unique}" }
    value: "30.00"
