steps:
  - goto: /sign-up
  - { fill: { field: email }, value: "{unique}@example.com" }
  - { fill: { field: invite }, value: "{env.INVITE}" }
  - run: ./steps.ts#send
  - mail: { to: "{unique}@example.com", subject: Confirm }
  - { remember: code, pattern: "Your code is {code}" }
  - click: { role: link, name: Confirm }
  - { expect: visible, target: { role: heading, name: "Welcome, {env.INVITE} {code}" } }
