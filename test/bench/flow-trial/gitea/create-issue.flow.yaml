version: 1
source: 68b775753724
as: main
steps:
  - goto: /boss/shop/issues
  - click: { role: link, name: New Issue }
    for: 1
  - fill: { role: textbox, name: Title }
    value: Broken {unique}
    for: 1
  - fill: { role: textbox, name: Leave a comment }
    value: The checkout button does nothing.
    for: 1
  - click: { role: combobox, in: { css: div.issue-sidebar-combo, has: Labels } }
    for: 1
  - click: { role: link, name: bug }
    for: 1
  - click: { role: textbox, name: Title }
    for: 1
  - click: { role: button, name: Create Issue }
    for: 1
  - expect: text
    target: { role: article }
    value: The checkout button does nothing.
    for: 1
  - goto: /boss/shop/issues
    for: 2
  - expect: visible
    target: { role: link, name: "Broken {unique}" }
    for: 2
  - expect: visible
    target: { role: link, name: bug, in: { css: "#issue-list > .flex-item", has: "Broken {unique}" } }
    for: 2
afterwards:
  - goto: /boss/shop/issues
    for: 3
  - click: { role: link, name: "Broken {unique}" }
    for: 3
  - click: { role: button, name: Delete }
    for: 3
  - click: { role: button, name: Yes }
    for: 3
