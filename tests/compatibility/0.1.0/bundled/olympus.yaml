expect:
  agents: {a: {mode: subagent}}
checks:
  - {name: greeting, run: [echo, hello]}
release:
  version: {file: VERSION}
  profiles: [FAST]
