steps:
  - { goto: /orders/new, for: 1 }
  - { fill: { label: Customer }, value: "{unique}" }
  - { select: { label: Size }, value: Large }
  - { check: { role: checkbox, name: Gift } }
  - { uncheck: { label: News } }
  - { upload: { field: note }, value: note.txt }
  - { expect: value, target: { label: Size }, value: Large, for: 1 }
  - { expect: checked, target: { label: News }, value: false, for: 1 }
  - { expect: checked, target: { label: Gift }, for: 1 }
  - { submit: { field: customer }, for: 1 }
  - { expect: url, value: /orders, for: 2 }
  - { reload: true, for: 2 }
  - { expect: text, target: { role: row, has: "{unique}" }, value: "30.00", timeout: 1, for: 2 }
  - { expect: count, target: { role: row, has: "30.00" }, value: 1, for: 2 }
  - { expect: text, value: l on undefined Wrap it, for: 2 }
afterwards:
  # Only the search tells this row from the others.
  - goto: /orders?q={unique}
  - { click: { role: button, name: Delete }, dialog: accept }
  - goto: /orders
  - { click: { role: button, name: Delete, in: { role: row, has: "{unique}" } }, dialog: accept }
