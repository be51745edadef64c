version: 1
source: dc41af3bfd80
as: main
steps:
  - goto: /admin/auth/group/add/
    for: 1
  - fill: { role: textbox, name: "Name:" }
    value: "{unique}"
    for: 1
  - select: { role: listbox, name: Available permissions }
    value: Sites | site | Can view site
    for: 1
  - click: { role: button, name: Choose selected permissions }
    for: 1
  - click: { role: button, name: Save }
    for: 1
  - goto: /admin/auth/group/?q={unique}
    for: 2
  - expect: visible
    target: { role: link, name: "{unique}", in: { css: "#result_list" } }
    for: 2
  - click: { role: link, name: "{unique}", in: { css: "#result_list" } }
    for: 2
  - expect: visible
    target: { role: heading, name: "{unique}" }
    for: 3
  - expect: visible
    target: { role: option, name: Sites | site | Can view site, in: { role: listbox, name: Chosen permissions } }
    for: 3
afterwards:
  - goto: /admin/auth/group/?q={unique}
    for: 4
  - click: { role: link, name: "{unique}" }
    for: 4
  - click: { role: button, name: Delete }
    for: 4
  - click: { role: button, name: "Yes, I’m sure", in: { css: "#content", has: "{unique}" } }
    for: 4
