version: 1
source: e9780c84997b
as: main
steps:
  - goto: /boss/shop/labels
  - click: { role: button, name: New Label }
    for: 1
  - fill: { role: textbox, name: Label name }
    value: "{unique}"
    for: 1
  - fill: { css: 'input[name="color"]' }
    value: "#336699"
    for: 1
  - click: { role: button, name: Save }
    for: 1
  - reload: true
    for: 1
  - expect: visible
    target: { role: listitem, has: "{unique}" }
    for: 1
  - click: { role: link, name: Delete, in: { role: listitem, has: "{unique}" } }
    for: 2
  - click: { role: button, name: Confirm }
    for: 2
  - reload: true
    for: 3
  - expect: visible
    target: { role: heading, has: Sort }
    for: 3
  - expect: absent
    target: { role: listitem, has: "{unique}" }
    for: 3
afterwards:
  - goto: /boss/shop/labels
  - click: { role: link, name: Delete, in: { role: listitem, has: "{unique}" } }
  - click: { role: button, name: Confirm }
