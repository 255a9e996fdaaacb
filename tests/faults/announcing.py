"""The command line, which also prints the start and the end of each step, so that a fault can be aimed."""

from contextlib import contextmanager

from moonmart.cli import main
from moonmart.cli.terminal import Terminal


@contextmanager
def step(_, description):
    print(description, flush=True)
    yield lambda done, total: None
    print(f"After {description}", flush=True)


if __name__ == "__main__":
    Terminal.step = step
    main()
