version: 1
source: "9684018e1774"
as: main
steps:
  - goto: /boss/shop/milestones
  - click: { role: link, name: New Milestone }
    for: 1
  - fill: { role: textbox, name: Title }
    value: "{unique}"
    for: 1
  - click: { role: button, name: Create Milestone }
    for: 1
  - goto: /boss/shop/milestones?q={unique}
    for: 1
  - expect: visible
    target: { role: link, name: "{unique}" }
    for: 1
  - click: { role: link, name: Edit, in: { role: listitem, has: "{unique}" } }
    for: 2
  - fill: { role: textbox, name: Description }
    value: Ship before the holidays
    for: 2
  - click: { role: button, name: Update Milestone }
    for: 2
  - goto: /boss/shop/milestones?q={unique}
    for: 3
  - expect: text
    target: { role: listitem, has: "{unique}" }
    value: Ship before the holidays
    for: 3
afterwards:
  - goto: /boss/shop/milestones?q={unique}
  - click: { role: link, name: Delete, in: { role: listitem, has: "{unique}" } }
  - click: { role: button, name: Yes }
