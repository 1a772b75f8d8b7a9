no-warning-for-agents-md:
  about: A user's AGENTS.md hides Kael's instructions from Codex, and the installer says nothing.
  upstream: A user's AGENTS.md silently replaced the Codex root prompt
  render: false
  first: {profile: FULL, suite: "install_project::instructions_that_shadow_kael_in_codex_give_a_warning"}
  changes:
    - {file: olympus_install/advice.py, old: '("AGENTS.override.md", "AGENTS.md")', new: '("AGENTS.override.md",)'}

dirty-worktree-refused:
  about: The installer demands a clean worktree.
  upstream: Install refused any dirty worktree
  render: false
  first: {profile: FULL, suite: "installer::dirty_worktree_survives"}
  changes:
    - file: olympus_install/site.py
      old: "    return Site(\"project\", root, selected)"
      new: "    if git.ask(root, \"status\", \"--porcelain\", \"--untracked-files=no\"):\n        raise Refusal(\"UNSAFE_TARGET\", \"commit your changes first\")\n    return Site(\"project\", root, selected)"

verify-starts-opencode:
  about: Verification runs OpenCode in the project, whose integrations may write there.
  upstream: Verification wrote into the project
  render: false
  first: {profile: FULL, suite: "install_probes::verify_and_codex_installs_never_start_opencode"}
  changes:
    - file: olympus_install/commands.py
      old: "        verify_site(site, source)\n"
      new: "        verify_site(site, source)\n        from olympus_install import opencode\n\n        opencode.check_discovery(source, site.root)\n"

global-verify-without-a-manifest:
  about: In global scope, a missing manifest passes.
  upstream: Global verification passed with no ownership manifest
  render: false
  first: {profile: FULL, suite: "installer::verify_notices_lost_bookkeeping"}
  changes:
    - file: olympus_install/verify.py
      old: "    if manifest is None:\n"
      new: "    if manifest is None and site.scope == \"global\":\n        return\n    if manifest is None:\n"

worktree-script-looks-too-low:
  about: The worktree script takes the wrong folder for the main checkout, so a new worktree gets no agents.
  upstream: Linked Git worktrees had no agents
  render: true
  first: {profile: FULL, suite: "worktrees::each_worktree_gets_an_installation_that_verifies"}
  changes:
    - {file: harnesses/opencode/worktree_setup.py, old: "parents[2]", new: "parents[1]"}

linked-worktree-refused:
  about: The target must have a .git folder, and a linked worktree has a file.
  upstream: Linked Git worktrees had no agents
  render: false
  first: {profile: FULL, suite: "installer::linked_worktree_works"}
  changes:
    - {file: olympus_install/site.py, old: "    if not top:", new: "    if not top or (root / \".git\").is_file():"}

failed-inspection-aborts:
  about: A sound installation exits with 1 when OpenCode cannot be inspected.
  upstream: A correct install aborted because runtime inspection failed
  render: false
  first: {profile: FULL, suite: "install_probes::failed_discovery_is_a_warning_and_the_install_stands"}
  changes:
    - {file: olympus_install/opencode.py, old: 'warn("OLYMPUS_RUNTIME_VALIDATION_WARNING"', new: 'raise Refusal("OLYMPUS_RUNTIME_VALIDATION_WARNING"'}

first-roster-trusted:
  about: The installer believes OpenCode's first list of agents, which may be empty.
  upstream: Discovery was reported as a gap, on a faulty probe
  render: false
  first: {profile: FULL, suite: "install_probes::failed_discovery_is_a_warning_and_the_install_stands"}
  changes:
    - {file: olympus_install/opencode.py, old: "ROSTER_TRIES = 5", new: "ROSTER_TRIES = 1"}

dry-run-writes:
  about: The plan is applied before the dry run returns.
  render: false
  first: {profile: FULL, suite: "installer::dry_run_writes_nothing"}
  changes:
    - file: olympus_install/commands.py
      old: "    if dry_run:\n        return \"DRY_RUN_READY\"\n    journal.apply(plans)\n"
      new: "    journal.apply(plans)\n    if dry_run:\n        return \"DRY_RUN_READY\"\n"

users-file-overwritten:
  about: A file that is not Olympus's is replaced.
  render: false
  first: {profile: FULL, suite: "installer::install_keeps_a_users_file_at_a_destination"}
  changes:
    - {file: olympus_install/plan.py, old: "conflicts.append(name)", new: "changes.append(Change(name, before, after))"}

uninstall-removes-edited-files:
  about: Uninstalling says that it keeps an edited file, and deletes it.
  render: false
  first: {profile: FULL, suite: "installer::uninstall_keeps_users_work"}
  changes:
    - {file: olympus_install/plan.py, old: " in present.items() if name not in kept]", new: " in present.items()]"}

upgrade-leaves-retired-files:
  about: Files that the new release no longer has are not looked at.
  render: false
  first: {profile: FULL, suite: "installer::upgrade_equals_a_fresh_install"}
  changes:
    - {file: olympus_install/plan.py, old: "[*wanted, *owned, *site.retired, *rivals]", new: "[*wanted, *rivals]"}

verify-trusts-the-manifest:
  about: Verification compares the manifest with the release, and never with the files.
  render: false
  first: {profile: FULL, suite: "installer::verify_notices_an_edited_file"}
  changes:
    - {file: olympus_install/verify.py, old: "not present[name] == manifest.hashes[name] == digest(wanted[name])", new: "manifest.hashes[name] != digest(wanted[name])"}

command-not-installed:
  about: The commands folder drops off the list of what is installed.
  render: false
  first: {profile: FULL, suite: "installer::entries_together_cover_the_pack"}
  changes:
    - {file: olympus_install/places.py, old: '("agents/", "commands/", "plugins/")', new: '("agents/", "plugins/")'}

writes-through-a-link:
  about: With stat for lstat, a linked folder leads the installer out of the project.
  render: false
  first: {profile: FULL, suite: "installer::symlink_leads_no_write_outside"}
  changes:
    - {file: olympus_install/site.py, old: os.lstat(, new: os.stat(}

failed-run-not-undone:
  about: A run that fails half-way drops its journal without undoing anything.
  render: false
  first: {profile: FULL, suite: "install_recovery::failed_upgrade_is_rolled_back"}
  changes:
    - {file: olympus_install/journal.py, old: "            _undo(site, changes)  # if this fails too, the journal stays for the next run\n", new: ""}

crlf-taken-for-an-edit:
  about: Hashes cover line ends, so a checkout made on Windows looks edited.
  render: false
  first: {profile: FULL, suite: "install_project::checkout_with_crlf_is_not_drift"}
  changes:
    - {file: olympus_install/manifest.py, old: 'content.replace(b"\r\n", b"\n")', new: content}
