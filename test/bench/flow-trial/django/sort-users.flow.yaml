version: 1
source: 99110173c174
proof: c9db51f85ba5
as: main
steps:
  - goto: /admin/auth/user/
  - click: { role: button, name: First name }
    for: 1
  - click: { role: button, name: First name }
    for: 1
  - expect: order
    target: { role: row, in: { role: main } }
    value: [ Lin, Hana, Cleo, Ada ]
    for: 2
