version: 1
source: 308d545384f3
as: main
steps:
  - goto: /repo/create
    for: 1
  - fill: { role: textbox, name: Repository Name * }
    value: "{unique}"
    for: 1
  - check: { role: checkbox, name: "Initialize Repository (Adds .gitignore, License and README)" }
    for: 1
  - click: { role: button, name: Create Repository }
    for: 1
  - expect: url
    value: /boss/{unique}
    for: 1
  - reload: true
    for: 1
  - expect: visible
    target: { role: link, name: README.md, in: { css: div.repo-file-item } }
    for: 1
  - click: { role: menu, has: Add File }
    for: 2
  - click: { text: Upload File }
    for: 2
  - upload: { role: button, name: Drop files or click here to upload. }
    value: notes.txt
    for: 2
  - expect: visible
    target: { role: link, name: Copy link }
    for: 2
  - click: { role: button, name: Commit Changes }
    for: 2
  - expect: visible
    target: { role: link, name: notes.txt }
    timeout: 15000
    for: 2
  - reload: true
    for: 2
  - expect: visible
    target: { role: link, name: notes.txt }
    for: 2
  - click: { role: link, name: notes.txt }
    for: 3
  - expect: text
    target: { role: table }
    value: Water the ferns
    for: 3
afterwards:
  - goto: /boss/{unique}/settings
  - click: { role: button, name: Delete This Repository }
  - fill: { role: textbox, name: Repository Name *, in: { css: form.form, has: "{unique}" } }
    value: "{unique}"
  - click: { role: button, name: Delete Repository }
