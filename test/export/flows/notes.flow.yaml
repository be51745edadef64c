steps:
  - goto: /notes
  - { fill: { label: Note }, value: "{unique}" }
  - click: { role: button, name: Add }
  - reload: true
  - click: { role: button, name: Remove, in: { role: listitem, has: "{unique}" } }
  - reload: true
  - { expect: absent, target: { role: listitem, has: "{unique}", in: { css: ul } }, timeout: 1 }
