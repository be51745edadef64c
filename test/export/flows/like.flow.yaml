steps:
  - goto: /like
  - click: { role: button, name: Like }
  - { expect: visible, target: { text: Liked }, timeout: 5000 }
