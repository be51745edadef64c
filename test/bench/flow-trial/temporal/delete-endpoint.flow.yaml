version: 1
source: c16672705453
steps:
  - goto: /nexus/create
    for: 1
  - fill: { role: textbox, name: Endpoint Name }
    value: "{unique}"
    for: 1
  - click: { role: combobox, name: Target Namespace }
    for: 1
  - click: { role: option, name: billing }
    for: 1
  - fill: { role: textbox, name: Task Queue }
    value: invoices
    for: 1
  - click: { role: button, name: Create Nexus Endpoint }
    for: 1
  - expect: url
    value: /nexus
    for: 1
  - reload: true
    for: 1
  - expect: visible
    target: { role: link, name: "{unique}" }
    for: 1
  - fill: { role: searchbox, name: Search }
    value: "{unique}"
    for: 2
  - expect: count
    target: { role: link, in: { role: table, name: Nexus Endpoints } }
    value: "1"
    for: 2
  - click: { role: link, name: "{unique}" }
    for: 2
  - expect: visible
    target: { role: link, name: billing }
    for: 1
  - expect: visible
    target: { role: link, name: invoices }
    for: 1
  - click: { role: button, name: Edit }
    for: 2
  - click: { role: button, name: Delete }
    for: 2
  - fill: { role: textbox, name: Delete Endpoint }
    value: "{unique}"
    for: 2
  - click: { role: button, name: Delete, in: { role: dialog } }
    for: 2
  - expect: url
    value: /nexus
    for: 2
  - reload: true
    for: 3
  - expect: visible
    target: { role: table, name: Nexus Endpoints }
    for: 3
  - expect: absent
    target: { role: link, name: "{unique}" }
    for: 3
afterwards:
  - goto: /nexus?search={unique}
  - hover: { role: link, name: "{unique}" }
  - click: { role: link, name: "{unique}" }
  - click: { role: button, name: Edit }
  - click: { role: button, name: Delete }
  - fill: { role: textbox, name: Delete Endpoint }
    value: "{unique}"
  - click: { role: button, name: Delete, in: { role: dialog } }
