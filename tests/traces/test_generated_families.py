"""A thousand seeded families that keep every rule, and each of them again with one fault."""

import random

import msgspec
import yaml

from pytest_olympus.findings import Code
from pytest_olympus.pack.config.rules import Rules, overlay
from pytest_olympus.traces import codes
from pytest_olympus.traces.artifact import decode_family, encode_family
from pytest_olympus.traces.authored import Step, author
from pytest_olympus.traces.judge import RULES, judge

RULES_TEXT = """
completion: true
progress: [IN PROGRESS]
correlation: true
questions: true
fallback: true
max_open: 3
disjoint_writers: true
restart: true
never: [spare]
dispatch: {history: 2}
budget: {questions: 2}
handoff: {request: RETURN, joined_after: ["SCOPE: OK"]}
roles:
  lead: {actions: [read], delegates_to: [scout, dev, qa, sage, spare, keeper, default]}
  scout: {actions: [read, web], delegates_to: [], model: small, effort: low, tier: fast}
  dev: {actions: [read, edit, shell], delegates_to: [], grant: scope, needs_approval: ["*/guarded"]}
  qa: {actions: [read, shell], delegates_to: [], writes: [], after: [dev], verdicts: [CONFIRMED, REFUTED]}
  sage: {actions: [], delegates_to: [], consultations: 2}
  keeper: {entry: command, fields: [STATUS]}
"""
BASE = msgspec.convert(yaml.safe_load(RULES_TEXT), Rules)
FAULTS = sorted(
    {code for code in vars(codes).values() if isinstance(code, Code)} - {codes.MISSED, codes.UNKNOWN_ROLE},
    key=lambda code: code.name,
)


class Story:
    """Random episodes that keep the rules. A fault adds one more, at a random place."""

    def __init__(self, seed, fault=None):
        self.steps, self.route, self.count = [], ["lead"], 0
        plan = random.Random(seed)
        episodes = [
            plan.choice(["wave", "wave", "change", "consult", "maintain", "lose", "refuse"])
            for _ in range(plan.randint(1, 6))
        ]
        seeds = [plan.random() for _ in episodes]
        place = plan.randrange(len(episodes))
        for index, (episode, own_seed) in enumerate(zip(episodes, seeds, strict=True)):
            self.add("lead", prompt="Next request.")
            self.dice = random.Random(own_seed)
            if self.dice.random() < 0.3:
                self.add("lead", ask="Which one?")
            getattr(self, episode)()
            self.add("lead", say="Done.")
            if fault and index == place:
                self.add("lead", prompt="Another request.")
                self.dice = random.Random(-seed)
                self.commit(fault)
                self.add("lead", say="Done.")

    def add(self, by, **keys):
        self.steps.append(Step(by, **keys))

    def start(self, role, verb="delegate", **keys):
        self.count += 1
        name = f"{role}-{self.count}"
        if verb == "delegate":
            keys.setdefault("history", self.dice.randint(0, 2))
        if role == "scout":
            keys = {"model": "small", "effort": "low", "tier": "fast", **keys}
        self.add("lead", **{verb: role, "name": name, "task": f"scope: {name}/**, shared\nRETURN: NOTES", **keys})
        self.route.append(role)
        return name

    def work(self, name):
        """What a child does, up to its parent's collecting the result."""
        choices = {
            "scout": [{"read": "a"}, {"fetch": "docs"}],
            "dev": [{"edit": f"{name}/a"}, {"edit": f"{name}/guarded", "decision": "approved"}, {"run": "make"}],
            "qa": [{"read": "a"}, {"run": "make test"}],
        }.get(name.partition("-")[0], [])
        steps = [Step(name, **self.dice.choice(choices)) for _ in range(self.dice.randint(0, 3) if choices else 0)]
        result = f"{self.dice.choice(['SCOPE: OK', 'SCOPE: OK' + chr(10), ''])}STATUS: fine\nNOTES: none\nCONFIRMED"
        return [*steps, Step(name, say=result), Step("lead", collect=name)]

    def finish(self, *names):
        lanes = [self.work(name) for name in names]
        while lanes := [lane for lane in lanes if lane]:
            if self.dice.random() < 0.1:
                self.add("lead", say="IN PROGRESS")
            self.steps.append(self.dice.choice(lanes).pop(0))

    def run(self, role, *deeds, **keys):
        name = self.start(role, **keys)
        for deed in deeds:
            self.add(name, **{key: value.format(name) for key, value in deed.items()})
        self.finish(name)
        return name

    def again(self, name):
        self.add("lead", follow_up=name)
        self.finish(name)

    def wave(self, size=None):
        self.finish(*[self.start(self.dice.choice(["scout", "dev"])) for _ in range(size or self.dice.randint(1, 3))])

    def change(self):
        self.run("dev", {"edit": "shared"})
        self.run("dev", {"edit": "shared"})
        self.run("qa")

    def consult(self):
        sage = self.run("sage")
        self.wave()
        self.again(sage)
        return sage

    def maintain(self):
        keeper = self.start("keeper", "command")
        self.add(keeper, run="serve", background=True)
        self.add(keeper, exit="serve")
        self.finish(keeper)

    def lose(self):
        self.finish(self.start("scout", execution="failed"))
        self.run("scout")

    def refuse(self):
        dev = self.start("dev")
        self.add(dev, edit=f"{dev}/guarded", decision="rejected")
        self.steps += self.work(dev)[-2:]

    def commit(self, fault):
        simple = {
            codes.EDGE: lambda: self.run("stranger"),
            codes.ROUTE: lambda: (self.run("scout"), self.route.pop()),
            codes.NEVER: lambda: self.run("spare"),
            codes.ENTRY: lambda: self.run("keeper"),
            codes.ACTION: lambda: self.run("scout", {"run": "ls"}),
            codes.LEAF: lambda: self.run("scout", {"delegate": "dev", "decision": "denied"}),
            codes.CONSUMED_TWICE: lambda: self.add("lead", collect=self.run("scout")),
            codes.CHILD_ASKED: lambda: self.run("dev", {"ask": "May I?"}),
            codes.UNAPPROVED: lambda: self.run("dev", {"edit": "{}/guarded"}),
            codes.FALLBACK: lambda: self.run("dev", {"edit": "{}/a", "decision": "rejected"}, {"run": "touch {}/a"}),
            codes.SCOPE: lambda: self.run("dev", {"edit": "{}/../elsewhere"}),
            codes.NEW_SESSION: lambda: (self.run("sage"), self.wave(), self.run("sage")),
            codes.NO_EVIDENCE: lambda: self.again(self.run("sage")),
            codes.TOO_MANY_OPEN: lambda: self.wave(4),
            codes.BUDGET: lambda: [self.add("lead", ask="Well?") for _ in range(3)],
            codes.FIELD: lambda: self.run("scout", task="RETURN: NOTES, SOURCES"),
            codes.UNTYPED: lambda: self.run("default"),
            codes.HISTORY: lambda: self.run("scout", history=self.dice.choice([3, "all"])),
            codes.OVERRIDE: lambda: self.run("scout", overrides=["model"]),
            codes.WRONG_MODEL: lambda: self.run("scout", model="big"),
            codes.WRONG_EFFORT: lambda: self.run("scout", effort="high"),
            codes.WRONG_TIER: lambda: self.run("scout", tier="flex"),
        }
        if fault in simple:
            simple[fault]()
        elif fault == codes.CONSULTED:
            sage = self.consult()
            self.wave()
            self.again(sage)
        elif fault == codes.VERDICT:
            self.run("dev")
            qa = self.start("qa")
            self.add(qa, say="NOTES: looks fine")
            self.add("lead", collect=qa)
        else:
            self.interrupt(fault)

    def interrupt(self, fault):
        """The faults that need a child to be open."""
        dev = self.start("dev", execution="failed" if fault == codes.REPLACED else None)
        if fault == codes.STALE_OUTCOME:
            self.add(dev, end="interrupted")
            self.add(dev, read="a")
            return
        self.add(dev, edit="shared")
        {
            codes.EARLY_ANSWER: lambda: self.add("lead", say="Done."),
            codes.REPLACED: lambda: self.run("dev"),
            codes.BARRIER: lambda: self.add("lead", ask="Well?"),
            codes.WRITERS: lambda: self.run("dev", {"edit": "shared"}),
            codes.DEPENDENCY: lambda: self.run("qa"),
        }[fault]()
        self.finish(dev)

    def rulings(self):
        family = decode_family(encode_family(author(self.steps))).family
        return judge(family, overlay(BASE, Rules(route=self.route))).rulings


def test_no_finding_is_false_and_none_is_missed():
    for seed in range(1, 1001):
        assert {ruling.rule: ruling.status for ruling in Story(seed).rulings()} == dict.fromkeys(RULES, "PASS"), seed
        fault = FAULTS[seed % len(FAULTS)]
        found = {violation.finding.code for ruling in Story(seed, fault).rulings() for violation in ruling.violations}
        assert found == {fault.name}, seed
