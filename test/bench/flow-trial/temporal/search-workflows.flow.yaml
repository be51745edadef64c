version: 1
source: d9ec72b5076a
steps:
  - goto: /namespaces/default/workflows
  - click: { role: button, name: Add Filter }
    for: 1
  - click: { role: menuitem, name: WorkflowId Keyword }
    for: 1
  - fill: { role: textbox, name: Value }
    value: order-2
    for: 1
  - click: { role: button, name: Apply }
    for: 1
  - expect: visible
    target: { role: heading, name: 1 Workflow }
    for: 2
  - expect: visible
    target: { role: link, name: order-2, in: { role: table, name: Workflows } }
    for: 2
  - expect: count
    target: { role: row, has: order-, in: { role: table, name: Workflows } }
    value: "1"
    for: 2
