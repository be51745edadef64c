version: 1
source: d763e93b49c3
steps:
  - goto: /discounts
  - fill: { label: Code }
    value: "{unique}"
    for: 1
  - fill: { label: Saves }
    value: 15%
    for: 1
  - click: { role: button, name: Add discount }
    for: 1
  - expect: text
    target: { role: status }
    value: Discount saved.
    for: 2
  - goto: /discounts
    for: 3
  - expect: text
    target: { role: row, has: "{unique}" }
    value: 15%
    timeout: 300 # This is where the planted bug shows. The demo need not wait the usual 5 s for it.
    for: 3
