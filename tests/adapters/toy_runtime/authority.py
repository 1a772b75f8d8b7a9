from pytest_olympus.evidence.record import Authority


def rows(pack):
    return [Authority("toy", name, "subagent", model) for name, model in pack.readings["toy"].model.items()]
