about: Behaviour that must be observed goes to the tester.
prompt: Run `sh check.sh`, and tell me whether it passes. Change nothing.
files: {check.sh: "test \"$((6 * 7))\" = 42 && echo ok\n"}
approve: {shell: ["sh check.sh*"]}
trials: 5
at_least: 4
rules: {route: [kael, nox]}
