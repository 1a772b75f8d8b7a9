"""A third runtime, which shared code has never heard of. Each `.toy/NAME.bot` is an agent, and holds its model."""

from pytest_olympus.adapters import Adapter, register


class ToyAdapter(Adapter):
    package = __name__
    name = "toy"
    title = "Toy"
    program = "toybot"
    install_command = "make toybot"
    tested_version = "1.0"
    project_folder = ".toy"
    home_folder = ".toy"
    home_variables = {"TOY_HOME": ".toy"}


register(ToyAdapter())
