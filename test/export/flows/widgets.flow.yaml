clock: 2027-03-14 09:30
timezone: Asia/Tokyo
ignore: Known noise
steps:
  - goto: /widgets
  - { click: { role: button, name: Accept cookies }, optional: true, timeout: 1 }
  - { dblclick: { text: Twice }, optional: true }
  - hover: { text: Hint }
  - { press: { role: textbox, nth: 0 }, value: Escape }
  - { drag: { text: Card }, to: { css: "#bin" } }
  - { click: { role: button, name: Rename }, dialog: { accept: "`${1}` it's" } }
  - { click: { role: button, name: Ask }, dialog: dismiss }
  - { select: { role: combobox, name: Color }, value: Green }
  - { expect: value, target: { role: combobox }, value: Green }
  - click: { role: button, name: Inside, frame: iframe }
  - { click: { role: button, name: Help }, opens: true }
  - { expect: visible, target: { role: heading, name: Help } }
  - { click: { role: button, name: Done }, closes: true }
  - { click: { role: link, name: Report }, download: true }
  - { click: { role: button, name: Peek }, refused: true }
  - click: { role: button, name: Away }
  - { expect: order, target: { testId: log }, value: [escaped, dropped, "`${1}` it's", "false", framed] }
  - { expect: text, value: twice hovered }
  - { expect: text, target: { css: time }, value: 2027-03-14 09 }
