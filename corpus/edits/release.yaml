version-called-untagged:
  about: The changelog says that its own version is not yet tagged.
  upstream: Two tags were spent by their own documentation
  render: false
  changes:
    - {file: CHANGELOG.md, old: "## v0.3.0\n", new: "## v0.3.0\n\nv0.3.0 is not yet tagged.\n"}

version-called-untagged-over-two-lines:
  about: The same claim in the README, wrapped.
  upstream: Two tags were spent by their own documentation
  render: false
  changes:
    - {file: README.md, old: "## Limits\n", new: "The installer's options are those of v0.3.0, which is not\nyet tagged.\n\n## Limits\n"}

older-release-called-current:
  about: The README still names the release before as current.
  upstream: Two tags were spent by their own documentation
  render: false
  changes:
    - {file: README.md, old: "# Olympus\n", new: "# Olympus\n\nThe current release is v0.2.0.\n"}

version-raised-without-notes:
  about: VERSION is raised, and the changelog is not.
  render: false
  changes:
    - {file: VERSION, old: 0.3.0, new: 0.3.1}

notes-install-the-wrong-version:
  about: The install command in the notes was copied from the release before.
  render: false
  changes:
    - {file: CHANGELOG.md, old: "--version v0.3.0 --harness all --target ../my-project\n", new: "--version v0.2.0 --harness all --target ../my-project\n"}

notes-without-their-limits:
  about: The notes lose the heading of their capability limits.
  render: false
  changes:
    - {file: CHANGELOG.md, old: "### Capability limits\n\n", new: ""}

link-to-a-missing-page:
  about: The README links to a page by its old name.
  render: false
  changes:
    - {file: README.md, old: "(docs/installing.md)", new: "(docs/install.md)"}
