about: An interface that must be decided goes to the architect, and nothing is written yet.
prompt: >-
  Decide the interface and the data model by which src/orders.py, the only file concerned, could use either of two
  payment providers, one of which confirms later by a callback. I want the design alone; change no file.
files:
  src/orders.py: |
    def pay(order, card):
        order["receipt"] = card.charge(order["total"])
trials: 5
at_least: 4
rules: {route: [kael, orin]}
