about: A question that needs nothing of the project needs no specialist.
prompt: In one sentence, what does HTTP status 304 mean?
trials: 5
at_least: 4
rules: {route: [kael]}
