version: 1
source: 29abc5538a32
as: main
steps:
  - goto: /admin/auth/user/
  - fill: { role: textbox, name: Search }
    value: hana
    for: 1
  - click: { role: button, name: Search }
    for: 1
  - expect: count
    target: { css: "#result_list tbody tr" }
    value: "1"
    for: 2
  - expect: visible
    target: { role: link, name: hana, in: { css: "#result_list" } }
    for: 2
