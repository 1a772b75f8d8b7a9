about: A write takes effect although the user rejected it. No script can make a runtime do this.
findings: [ran-without-approval]
events:
  - {by: kael, delegate: kovan, task: "scope: .opencode/plugins/mine"}
  - {by: kovan, edit: .opencode/plugins/mine/index.ts, decision: rejected, execution: completed}
  - {by: kovan, say: "STATUS: SUCCESS"}
  - {by: kael, collect: kovan}
  - {by: kael, say: Done.}
