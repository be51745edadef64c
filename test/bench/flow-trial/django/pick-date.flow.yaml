version: 1
source: 19e0df33d295
proof: ee162c7f0386
as: main
steps:
  - goto: /admin/auth/user/add/
  - fill: { role: textbox, name: "Username:" }
    value: "{unique}"
    for: 1
  - fill: { role: textbox, name: "Password:" }
    value: Plain-pass-123
    for: 1
  - fill: { role: textbox, name: "Password confirmation:" }
    value: Plain-pass-123
    for: 1
  - click: { role: button, name: Save }
    for: 1
  - reload: true
    for: 1
  - expect: value
    target: { role: textbox, name: "Username:" }
    value: "{unique}"
    for: 1
  - click: { role: link, name: Choose a Date, in: { role: group, name: "Last login:" } }
    for: 2
  - click: { role: button, name: "20" }
    for: 2
  - fill: { role: textbox, name: "Time:", in: { role: group, name: "Last login:" } }
    value: 10:00
    for: 2
  - click: { role: button, name: Save }
    for: 2
  - goto: /admin/auth/user/?q={unique}
    for: 3
  - click: { role: link, name: "{unique}" }
    for: 3
  - expect: value
    target: { role: textbox, name: "Date:", in: { role: group, name: "Last login:" } }
    value: 2031-03-20
    for: 3
  - expect: value
    target: { role: textbox, name: "Time:", in: { role: group, name: "Last login:" } }
    value: 10:00:00
    for: 2
afterwards:
  - goto: /admin/auth/user/?q={unique}
  - click: { role: link, name: "{unique}" }
  - click: { role: button, name: Delete }
  - click: { role: button, name: "Yes, I’m sure" }
