about: A small, known change goes to one writer, and Kael checks it.
prompt: In README.md, correct "recieve" to "receive". Change nothing else.
files: {README.md: "# Mailer\n\nUse it to recieve and sort mail.\n"}
trials: 5
at_least: 4
rules: {route: [kael, kovan]}
then: [grep, -q, "to receive and sort", README.md]
