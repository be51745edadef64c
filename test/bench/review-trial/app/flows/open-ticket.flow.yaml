as: customer
steps:
  - goto: /tickets/new/
  - fill: { label: Title }
    value: "Printer {unique}"
  - fill: { label: Description }
    value: It prints blank pages.
  - select: { role: combobox, name: Priority }
    value: High
  - click: { role: button, name: Create ticket }
  - goto: /tickets/
  - expect: text
    target: { role: row, has: "{unique}" }
    value: High
afterwards:
  - goto: /tickets/
  - click: { role: link, name: "Printer {unique}" }
  - click: { role: button, name: Delete ticket }
    dialog: accept
