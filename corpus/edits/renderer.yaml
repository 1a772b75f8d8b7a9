check-always-succeeds:
  about: The drift check prints its failure, and exits with 0.
  render: true
  first: {profile: FULL, suite: "render"}
  changes:
    - {file: render.py, old: "return 1 if found else 0", new: "return 0"}

check-overlooks-strays:
  about: The drift check no longer looks into the output folders, so a retired agent would stay.
  render: true
  first: {profile: FULL, suite: "renderer::check_names_each_difference_in_the_selected_harness"}
  changes:
    - {file: render.py, old: '[*opencode.FOLDERS, *codex.FOLDERS]', new: '[]'}

check-writes:
  about: Both actions render, so the check repairs what it should report.
  render: true
  first: {profile: FULL, suite: "render"}
  changes:
    - {file: render.py, old: 'if arguments.action == "check"', new: 'if arguments.action == "verify"'}

render-deletes-a-users-file:
  about: Rendering removes every stray file, generated or not.
  render: true
  first: {profile: FULL, suite: "renderer::render_removes_an_old_output_but_not_a_file_that_someone_wrote"}
  changes:
    - {file: render.py, old: 'elif MARKER in (on_disk(name) or ""):', new: 'elif path.is_file():'}

output-order-from-a-set:
  about: Duplicates are removed with a set, so the order of rules changes from run to run.
  render: true
  changes:
    - {file: olympus_render/permissions.py, old: 'for pattern in (".git", ".git/*", *folders, *files, *PROTECTED_FILES))', new: 'for pattern in {".git", ".git/*", *folders, *files, *PROTECTED_FILES})'}

placeholders-left-unfilled:
  about: Prompts are joined without filling in the roster and the limit on children.
  render: true
  changes:
    - {file: olympus_render/core.py, old: "self.fill(read_text(self.folder, name), name).strip()", new: "read_text(self.folder, name).strip()"}

marker-before-the-frontmatter:
  about: The "generated" comment comes first, so OpenCode sees no frontmatter.
  upstream: /maintain did not reach Aegis
  render: true
  changes:
    - {file: olympus_render/opencode.py, old: '["---", f"# {MARKER}", *frontmatter', new: '[f"<!-- {MARKER} -->", "---", *frontmatter'}
