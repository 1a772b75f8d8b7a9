about: A bug whose cause is given needs no analyst and no researcher.
prompt: In src/price.py, total() subtracts the tax where it should add it. Fix that sign.
files:
  src/price.py: |
    def total(net, tax):
        return net - tax
trials: 5
at_least: 4
rules: {never: [veyra, orin, atlas, argus, talos, thales]}
then: ["{python}", -c, "from src.price import total; assert total(10, 2) == 12"]
