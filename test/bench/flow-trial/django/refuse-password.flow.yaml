version: 1
source: 5e4148f6643a
as: main
answerOnly: The app refuses the form by design because the two passwords differ, so no user is stored and there is nothing to read back.
steps:
  - goto: /admin/
  - click: { role: link, name: Add, in: { role: row, has: Users } }
    for: 1
  - fill: { role: textbox, name: "Username:" }
    value: "{unique}"
    for: 1
  - fill: { role: textbox, name: "Password:" }
    value: Maple-river-4821
    for: 1
  - fill: { role: textbox, name: "Password confirmation:" }
    value: Cedar-stone-9375
    for: 1
  - click: { role: button, name: Save }
    for: 1
  - expect: text
    target: { role: listitem }
    value: The two password fields didn’t match.
    for: 2
