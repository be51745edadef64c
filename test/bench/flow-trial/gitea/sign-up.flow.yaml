version: 1
source: 38aeed7e42e3
proof: 623c90b77435
steps:
  - goto: /user/sign_up
  - fill: { role: textbox, name: Username * }
    value: "{unique}"
    for: 1
  - fill: { role: textbox, name: Email Address * }
    value: "{unique}@example.test"
    for: 1
  - fill: { role: textbox, name: Password * }
    value: Plain-pass-123
    for: 1
  - fill: { role: textbox, name: Confirm Password * }
    value: Plain-pass-123
    for: 1
  - click: { role: button, name: Register Account }
    for: 1
  - mail: { to: "{unique}@example.test" }
    for: 2
  - click: { role: link, has: /user/activate }
    for: 2
  - fill: { role: textbox, name: Password * }
    value: Plain-pass-123
    for: 2
  - click: { role: button, name: Confirm Password }
    for: 2
  - goto: /user/settings
    for: 3
  - expect: visible
    target: { role: heading, name: Public Profile }
    for: 3
  - expect: value
    target: { role: textbox, name: Username * }
    value: "{unique}"
    for: 3
afterwards:
  - goto: /-/admin/users?q={unique}
    as: main
  - click: { role: link, name: Edit, in: { role: row, has: "{unique}" } }
  - click: { role: button, name: Delete User Account }
  - click: { role: button, name: Yes }
