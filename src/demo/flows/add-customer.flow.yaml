version: 1
source: d1e3182acb92
steps:
  - goto: /customers
  - fill: { label: Name }
    value: "{unique}"
    for: 1
  - fill: { label: Town }
    value: York
    for: 1
  - click: { role: button, name: Add customer }
    for: 1
  - goto: /customers
    for: 2
  - expect: text
    target: { role: row, has: "{unique}" }
    value: York
    for: 2
afterwards:
  - goto: /customers
  - click: { role: button, name: Delete, in: { role: row, has: "{unique}" } }
    dialog: accept
