version: 1
source: d313b10a3a72
steps:
  - goto: /namespaces/default/schedules
  - click: { role: button, name: Create Schedule }
    for: 1
  - fill: { role: textbox, name: Name }
    value: "{unique}"
    for: 1
  - fill: { role: textbox, name: Workflow Type }
    value: ShipOrder
    for: 1
  - fill: { role: textbox, name: Workflow Id }
    value: "{unique}-wf"
    for: 1
  - fill: { role: textbox, name: Task Queue }
    value: shop
    for: 1
  - fill: { role: textbox, name: days }
    value: "30"
    for: 1
  - click: { role: button, name: Create Schedule }
    for: 1
  - expect: visible
    target: { role: link, name: "{unique}" }
    timeout: 15000
    for: 1
  - reload: true
    for: 1
  - expect: text
    target: { role: row, has: "{unique}" }
    value: Every 30 days
    for: 1
  - click: { role: link, name: "{unique}" }
    for: 2
  - expect: visible
    target: { role: heading, name: "{unique}" }
    for: 2
  - expect: text
    target: { role: paragraph, in: { css: div.flex-wrap } }
    value: ShipOrder
    for: 2
afterwards:
  - goto: /namespaces/default/schedules/{unique}
  - click: { role: button, name: Schedule Actions }
  - click: { role: menuitem, name: Delete }
  - click: { role: button, name: Delete, in: { css: form, has: "{unique}" } }
  - expect: url
    value: /namespaces/default/schedules
    timeout: 15000
    for: 2
