as: agent
steps:
  - goto: /tickets/new/
  - fill: { label: Title }
    value: "Phone call {unique}"
  - fill: { label: Description }
    value: A customer cannot find the invoices.
  - click: { role: button, name: Create ticket }
  - fill: { role: textbox, name: Reply }
    value: "Sent the link {unique}"
  - click: { role: button, name: Send reply }
  - expect: visible
    target: { role: article, has: "Sent the link {unique}" }
  - click: { role: button, name: Close ticket }
  - goto: /tickets/
  - expect: text
    target: { role: row, has: "{unique}" }
    value: Closed
afterwards:
  - goto: /tickets/
  - click: { role: link, name: "Phone call {unique}" }
  - click: { role: button, name: Delete ticket }
    dialog: accept
