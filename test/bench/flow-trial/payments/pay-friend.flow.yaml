version: 1
source: 89f391584d90
proof: 2dc8d61a4e65
steps:
  - goto: /signin
  - fill: { role: textbox, name: Username }
    value: tom
    for: 1
  - fill: { role: textbox, name: Password }
    value: tom-pass-1
    for: 1
  - click: { role: button, name: Sign In }
    for: 1
  - remember: tom
    target: { role: heading, has: $ }
    for: 1
  - click: { role: button, name: Logout }
    for: 1
  - fill: { role: textbox, name: Username }
    value: maria
    for: 2
  - fill: { role: textbox, name: Password }
    value: maria-pass-1
    for: 2
  - click: { role: button, name: Sign In }
    for: 2
  - remember: maria
    target: { role: heading, has: $ }
    for: 3
  - click: { role: link, name: New }
    for: 3
  - click: { text: Tom O'Brien }
    for: 3
  - fill: { role: textbox, name: Amount }
    value: "25"
    for: 3
  - fill: { role: textbox, name: Add a note }
    value: "{unique}"
    for: 3
  - click: { role: button, name: Pay }
    for: 3
  - reload: true
    for: 4
  - expect: change
    of: maria
    target: { role: heading, has: $ }
    by: -25
    for: 4
  - click: { role: button, name: Logout }
    for: 5
  - fill: { role: textbox, name: Username }
    value: tom
    for: 5
  - fill: { role: textbox, name: Password }
    value: tom-pass-1
    for: 5
  - click: { role: button, name: Sign In }
    for: 5
  - expect: change
    of: tom
    target: { role: heading, has: $ }
    by: 25
    for: 6
