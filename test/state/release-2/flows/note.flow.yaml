version: 1
source: f6e39154cc1c
steps:
  - goto: /notes
  - fill: { label: Note }
    value: "{unique}"
    for: 1
  - click: { role: button, name: Save }
    for: 1
  - reload: true
  - expect: text
    value: "{unique}"
    for: 2
