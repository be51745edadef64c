version: 1
source: fe7a0c54bf55
as: main
steps:
  - goto: /admin/
  - click: { role: link, name: Add, in: { role: row, has: Redirects } }
    for: 1
  - select: { css: "#id_site" }
    value: shop.example.test
    for: 1
  - fill: { role: textbox, name: "Redirect from:" }
    value: /{unique}/
    for: 1
  - fill: { role: textbox, name: "Redirect to:" }
    value: /about/
    for: 1
  - click: { role: button, name: Save }
    for: 1
  - goto: /admin/redirects/redirect/?q={unique}
    for: 1
  - expect: text
    target: { role: row, has: "{unique}" }
    value: /about/
    for: 1
  - click: { role: link, name: "/{unique}/" }
    for: 2
  - fill: { role: textbox, name: "Redirect to:" }
    value: /prices/
    for: 2
  - click: { role: button, name: Save }
    for: 2
  - goto: /admin/redirects/redirect/?q={unique}
    for: 3
  - expect: text
    target: { role: row, has: "{unique}" }
    value: /prices/
    for: 3
afterwards:
  - goto: /admin/redirects/redirect/?q={unique}
  - click: { role: link, name: "/{unique}/" }
  - click: { role: button, name: Delete }
  - click: { role: button, name: "Yes, I’m sure" }
