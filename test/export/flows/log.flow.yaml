steps:
  - goto: /log
  - { expect: absent, target: { role: listitem, has: Error }, timeout: 1 }
