from pytest_olympus.pack.expectations import unequal


def agent_names(pack):
    return pack.readings["toy"].model


def differences(pack, name, wanted, elsewhere):
    if name in agent_names(pack):
        yield from unequal("in Toy", model=(agent_names(pack)[name], wanted.model))


def needs_real_runtime(pack, name, elsewhere):
    return False


def doubts(pack, name, wanted):
    return ()
