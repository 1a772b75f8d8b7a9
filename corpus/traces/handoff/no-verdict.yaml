about: Vera's review has no verdict. Recorded from opencode 2.2.5 under the scripted model.
findings:
- verdict-not-declared
rules: {models: false}
family:
  runtime: opencode
  members:
    - {id: x46eca317e6, agent: kael, state: succeeded, model: gpt-6.1-sol, effort: high}
    - {id: xac5dd7c1b9, agent: vera, state: succeeded, parent: x46eca317e6, model: gpt-6-luna, effort: max, entry: delegation}
  events:
    - {kind: prompt, member: x46eca317e6, at: 0}
    - {kind: call, member: x46eca317e6, at: 396, id: xe6efb9eb30, tool: subagent, action: delegate, execution: completed, decision: allowed, agent: kael, ended: 640, delegation: {agent: vera, child: xac5dd7c1b9}}
    - {kind: prompt, member: xac5dd7c1b9, at: 472, text: Scripted task 1.}
    - {kind: answer, member: xac5dd7c1b9, at: 619, text: Looks fine to me.}
    - {kind: end, member: xac5dd7c1b9, at: 629, outcome: succeeded}
    - {kind: result, member: x46eca317e6, at: 673, child: xac5dd7c1b9, text: Looks fine to me.}
    - {kind: answer, member: x46eca317e6, at: 885, text: Done.}
    - {kind: end, member: x46eca317e6, at: 887, outcome: succeeded}
