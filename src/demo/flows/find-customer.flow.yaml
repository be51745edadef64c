version: 1
source: 2d9ea661f3e3
steps:
  - goto: /customers
  - fill: { role: searchbox, name: Search }
    value: hotel
    for: 1
  - click: { role: button, name: Search }
    for: 1
  - expect: visible
    target: { role: row, has: Harbour hotel }
    for: 2
  - expect: absent
    target: { role: row, has: Town library }
    for: 2
