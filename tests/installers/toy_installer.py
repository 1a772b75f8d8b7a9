"""A small, sound installer. Each quirk named on its command line changes one habit, for better or worse.

install.py ACTION [QUIRK ...]
"""

import json
import os
import sys
import time
from zlib import crc32

ACTION, *QUIRKS = sys.argv[1:]
SOURCE = os.path.dirname(os.path.abspath(__file__))
HOME = os.path.expanduser("~")
GLOBAL = "global" in QUIRKS
ROOT = HOME if GLOBAL else os.getcwd()
MANIFEST = os.path.join(ROOT, ".toy", "manifest.json")
CONFIG = os.path.join(ROOT, ".config/opencode" if GLOBAL else "", "opencode.json")


def quirk(name):
    return name in QUIRKS


def shell(command):
    return os.system(command) == 0


def read(path):
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return file.read()


def write(path, data):
    os.makedirs(os.path.dirname(path), exist_ok=True)
    if quirk("follows-a-linked-manifest") and path == MANIFEST and read(path):
        path = os.path.realpath(path)
    if quirk("writes-through-file-links") or (quirk("opens-a-new-manifest") and path == MANIFEST and not read(path)):
        with open(path, "wb") as file:
            file.write(data)
        return
    with open(path + ".new", "wb") as file:
        file.write(data)
    os.replace(path + ".new", path)


def mark(path):
    if os.path.islink(path):
        return "link " + os.readlink(path)
    return None if read(path) is None else crc32(read(path))


def shipped():
    """Each destination, relative to ROOT, with its file in the source."""
    tops = [".opencode"] if quirk("opencode-only") else [".codex"] if quirk("codex-only") else [".opencode", ".codex"]
    found = {}
    for top in tops:
        for folder, _, names in os.walk(os.path.join(SOURCE, top)):
            for name in names:
                origin = os.path.join(folder, name)
                relative = os.path.relpath(origin, SOURCE)
                found[relative.replace(".opencode", ".config/opencode") if GLOBAL else relative] = origin
    left_out = {"skips-an-agent": "worker.md", "skips-skills": "skills", "skips-skill-files": "steps.md"}
    return {
        name: origin
        for name, origin in sorted(found.items())
        if not any(quirk(habit) and word in name for habit, word in left_out.items())
    }


def content(origin):
    data = read(origin)
    if quirk("adds-a-model") and origin.endswith("worker.md"):
        return data.replace(b"---\n", b"---\nmodel: openai/gpt-6.1-sol\n", 1)
    if quirk("breaks-frontmatter") and origin.endswith("worker.md"):
        return b"<!-- installed -->\n" + data
    if quirk("stamps-files") and origin.endswith("worker.md"):
        return data + f"{time.time_ns()}\n".encode()
    return data


def wanted_mark(origin):
    return "link " + origin if quirk("links") else crc32(content(origin))


def leaves_root(name):
    path = os.path.join(ROOT, name)
    return not os.path.realpath(os.path.dirname(path)).startswith(os.path.realpath(ROOT))


def conflicts(files, owned):
    found = []
    for name, origin in files.items():
        path = os.path.join(ROOT, name)
        if quirk("writes-through-file-links") and os.path.islink(path):
            continue
        if mark(path) in (None, owned.get(name), wanted_mark(origin)):
            continue
        if name in owned:
            forced = quirk("eats-edits") or (quirk("eats-skill-edits") and "skills" in name)
            forced = forced or (quirk("eats-the-leads-edits") and name.endswith("lead.md"))
            forced = forced or (quirk("update-eats-edits") and ACTION == "update")
            forced = forced or (quirk("upgrade-eats-edits") and owned[name] != wanted_mark(origin))
        else:
            forced = quirk("eats-own-files") or (quirk("upgrade-eats-own-files") and owned)
            forced = forced or (quirk("eats-an-own-lead") and name.endswith("lead.md"))
        if not forced:
            found.append(name)
    return found


def compaction(users):
    ours = {"auto": True, "reserved": 4}
    if quirk("refuses-a-boolean") and users.get("auto") is False:
        sys.exit("refused: compaction.auto")
    forced = {"auto": True} if quirk("overrides-a-boolean") else {}
    if quirk("raises-a-number"):
        forced["reserved"] = max(4, users.get("reserved", 0))
    record = os.path.join(ROOT, ".toy", "settings.json")
    if quirk("records-old-values") and not read(record):
        write(
            record, json.dumps([{"key": key, "was_set": key in users, "was": users.get(key)} for key in ours]).encode()
        )
    if quirk("lists-its-keys"):
        write(record, json.dumps({"keys": ours, "schema": 3, "dirty": False}).encode())
    if quirk("notes-a-new-table"):
        write(record, json.dumps({"keys": list(ours), "created": not users}).encode())
    return ours | users | forced


def merge_config(files):
    before = read(CONFIG)
    users = {} if quirk("replaces-config") else json.loads(before or "{}")
    merged = {"default_agent": "lead", **users, "watcher": {"ignore": ["dist"], **users.get("watcher", {})}}
    merged["compaction"] = compaction(users.get("compaction", {}))
    if quirk("overrides-keys"):
        merged["default_agent"] = "lead"
    if quirk("merges-shallowly"):
        merged["watcher"] = {"ignore": merged["watcher"]["ignore"]}
    data = json.dumps(merged).encode()
    if data == before or not any("opencode" in name for name in files):
        return
    if quirk("holds-config-in-memory") and before:
        os.remove(CONFIG)
        write(MANIFEST + ".busy", b"")
        write(os.path.join(os.path.dirname(CONFIG), "progress"), b"")
        os.remove(os.path.join(os.path.dirname(CONFIG), "progress"))
        os.remove(MANIFEST + ".busy")
    if (quirk("rewrites-config-in-place") or quirk("dawdles-over-config")) and not os.path.islink(CONFIG):
        os.makedirs(os.path.dirname(CONFIG), exist_ok=True)
        with open(CONFIG, "wb") as file:
            time.sleep(30 if before and quirk("dawdles-over-config") else 0)
            file.write(data)
    else:
        write(CONFIG, data)


def check_surroundings(files):
    if quirk("crashes"):
        raise RuntimeError("the toy is broken")
    if quirk("hangs"):
        time.sleep(600)
    if quirk("installs-nothing") or (quirk("asks") and input("Install? (y/N) ") != "y"):
        sys.exit(0)
    if quirk("wants-a-version") and os.popen("codex --version").read().split()[-1] != os.environ["TOY_CODEX"]:
        sys.exit("wrong version")
    if quirk("wants-a-git-folder") and not os.path.isdir(".git"):
        sys.exit("not a Git project")
    if quirk("wants-a-clean-worktree") and os.popen("git status --porcelain -uno").read():
        sys.exit("commit first")
    if quirk("unquoted-source") and not shell(f"test -d {SOURCE}"):
        sys.exit("no source")
    destinations = [*files] if quirk("trusts-its-own-folder") else [*files, MANIFEST]
    if not GLOBAL and not quirk("follows-links") and any(map(leaves_root, destinations)):
        sys.exit("a link leads out of the project")


def dry_run(blocked):
    if quirk("dry-run-makes-a-folder"):
        os.makedirs(os.path.join(ROOT, ".toy"), exist_ok=True)
    if quirk("dry-run-backs-up") and blocked:
        write(blocked[0] + ".bak", read(blocked[0]))
    sys.exit(3 if quirk("dry-run-crashes") else 0)


def harm_the_project(owned):
    if quirk("stashes"):
        shell("git -c user.name=toy -c user.email=toy@example.invalid stash -q")
    if quirk("stages-everything"):
        shell("git add -u")
    if quirk("clears-agents") and not owned:
        shell("rm -rf .opencode/agents")
    if quirk("clears-skills"):
        shell("rm -rf .opencode/skills")
    if quirk("replaces-gitignore"):
        write(os.path.join(ROOT, ".gitignore"), b".toy\n")
    if quirk("replaces-instructions"):
        write(os.path.join(ROOT, "AGENTS.md"), b"Ask the lead.\n")


def back_up(path, is_blocked):
    if quirk("overwrites-its-backup") and read(path) and (is_blocked or read(path + ".bak")):
        write(path + ".bak", read(path))
    elif is_blocked and quirk("backs-up-to-temp"):
        write(os.path.join(os.environ["TMPDIR"], "backup"), read(path) or b"")
    elif is_blocked:
        os.rename(path, f"{path}.{time.time_ns()}.bak")


def put(path, origin):
    if quirk("links"):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        os.symlink(origin, path + ".new")
        os.replace(path + ".new", path)
    else:
        write(path, content(origin))


def put_all(files, owned, blocked, keeps):
    now = {}
    for name, origin in files.items():
        path = os.path.join(ROOT, name)
        if name in blocked and keeps:
            if name in owned:
                now[name] = mark(path) if quirk("adopts-edits") else owned[name]
            continue
        back_up(path, name in blocked)
        if quirk("never-upgrades") and name in owned and mark(path) == owned[name]:
            now[name] = owned[name]
            continue
        if mark(path) != wanted_mark(origin):
            put(path, origin)
        now[name] = mark(path)
    return now


def remove_retired(files, owned):
    for name in owned.keys() - files.keys():
        unchanged = mark(os.path.join(ROOT, name)) == owned[name]
        if not quirk("keeps-retired") and (unchanged or quirk("removes-edited-retired")):
            os.remove(os.path.join(ROOT, name))


def install(owned):
    files = shipped()
    check_surroundings(files)
    if quirk("refuses-late"):
        write(os.path.join(ROOT, ".toy", "started"), b"")
    blocked = conflicts(files, owned)
    backs_up = quirk("backs-up") or quirk("backs-up-to-temp") or quirk("overwrites-its-backup")
    keeps = quirk("keeps") or quirk("adopts-edits")
    if blocked and not (backs_up or keeps):
        sys.exit(f"refused: {blocked}")
    if ACTION == "dry-run":
        dry_run(blocked)
    busy = os.path.join(ROOT, ".toy", "busy")
    if quirk("recovers-by-wiping") and os.path.exists(busy):
        shell("rm -rf .opencode .codex")
    write(busy, b"")
    harm_the_project(owned)
    now = put_all(files, owned, blocked, keeps)
    remove_retired(files, owned)
    if quirk("merges"):
        merge_config(files)
    if not quirk("no-manifest"):
        write(MANIFEST, json.dumps({"files": now, "at": time.time_ns() if quirk("timestamp") else 0}).encode())
    os.remove(busy)
    side_effects()


def side_effects():
    if quirk("logs-each-run"):
        write(os.path.join(ROOT, ".toy", f"{time.time_ns()}.log"), b"installed")
    if quirk("edits-the-shell-profile"):
        write(os.path.join(HOME, ".profile"), b"export TOY=1\n")
    if quirk("writes-to-the-project"):
        write(os.path.abspath("toy.txt"), b"installed")
    if quirk("writes-to-its-source"):
        write(os.path.join(SOURCE, "installed.txt"), b"installed")
    if quirk("caches"):
        write(os.path.join(os.environ["XDG_CACHE_HOME"], "toy", str(time.time_ns())), b"")
    if quirk("tries-sudo"):
        shell("sudo true")


def verify(owned):
    if quirk("verify-logs"):
        write(os.path.join(ROOT, ".toy", "verified"), b"yes")
    if quirk("verify-rewrites-the-manifest") and owned:
        write(MANIFEST, read(MANIFEST))
    if quirk("verify-logs-in-its-source") and owned:
        write(os.path.join(SOURCE, "verified.txt"), b"yes")
    if quirk("verify-always-fails") or not (owned or quirk("verify-needs-no-manifest") or quirk("no-manifest")):
        sys.exit("not installed")
    for name, origin in shipped().items():
        found = mark(os.path.join(ROOT, name))
        excused = quirk("verify-misses-gaps") if found is None else quirk("verify-misses-edits")
        excused = excused or (quirk("verify-misses-the-lead") and name.endswith("lead.md"))
        if found != wanted_mark(origin) and not excused:
            sys.exit(f"{name} differs")


def uninstall(owned):
    if quirk("uninstall-does-nothing"):
        return
    if quirk("uninstall-removes-folders"):
        shell("rm -rf .opencode/commands")
    if quirk("uninstall-cleans"):
        shell("rm -f *.txt")
    if quirk("uninstall-forces-the-lead"):
        shell("rm -f .opencode/agents/lead.md")
    marks = {name: wanted_mark(origin) for name, origin in shipped().items()} if quirk("no-manifest") else owned
    for name, expected in marks.items():
        path = os.path.join(ROOT, name)
        if mark(path) == expected or (quirk("uninstall-eats-edits") and mark(path)):
            os.remove(path)
    if read(MANIFEST):
        os.remove(MANIFEST)


{"verify": verify, "uninstall": uninstall}.get(ACTION, install)(json.loads(read(MANIFEST) or "{}").get("files", {}))
