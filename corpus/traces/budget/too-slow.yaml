about: A lookup takes more than five minutes.
rules: {budget: {tool_calls: 3, tokens: 50000, seconds: 300}}
findings: [over-budget]
events:
  - {by: kael, prompt: "Where is the retry limit set?", model: gpt-6.1-sol, effort: high}
  - {by: kael, delegate: veyra, model: gpt-6-luna, effort: max, tokens: 12000, seconds: 10}
  - {by: veyra, read: src/app.py, tokens: 8000, seconds: 290}
  - {by: veyra, say: In src/app.py., tokens: 9000, seconds: 5}
  - {by: kael, collect: veyra}
  - {by: kael, say: In src/app.py., tokens: 13000, seconds: 5}
