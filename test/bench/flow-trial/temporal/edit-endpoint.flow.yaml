version: 1
source: e5fc06b36cbd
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
  - expect: visible
    target: { role: heading, name: Nexus Endpoints }
    for: 1
  - goto: /nexus?search={unique}
    for: 1
  - expect: visible
    target: { role: link, name: "{unique}" }
    for: 1
  - click: { role: link, name: "{unique}" }
    for: 1
  - expect: visible
    target: { role: link, name: billing }
    for: 1
  - expect: visible
    target: { role: link, name: invoices }
    for: 1
  - click: { role: button, name: Edit }
    for: 2
  - fill: { role: textbox, name: Task Queue }
    value: refunds
    for: 2
  - click: { role: button, name: Save }
    for: 2
  - expect: visible
    target: { role: link, name: refunds }
    for: 3
  - reload: true
    for: 3
  - expect: visible
    target: { role: heading, name: "{unique}" }
    for: 3
  - expect: visible
    target: { role: link, name: refunds }
    for: 3
afterwards:
  - goto: /nexus?search={unique}
    for: 4
  - click: { role: link, name: "{unique}" }
    for: 4
  - click: { role: button, name: Edit }
    for: 4
  - click: { role: button, name: Delete }
    for: 4
  - fill: { role: textbox, name: Delete Endpoint }
    value: "{unique}"
    for: 4
  - click: { role: button, name: Delete, in: { role: dialog } }
    for: 4
  - expect: visible
    target: { role: heading, name: Nexus Endpoints }
    for: 4
  - expect: absent
    target: { role: link, name: "{unique}" }
    for: 4
