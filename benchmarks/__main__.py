"""Run benchmark suites, and print a Markdown table for each."""

import argparse
import pkgutil
from importlib import import_module

from benchmarks import suites


def main() -> None:
    names = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of: {', '.join(names)}")
    parser.add_argument("--quick", action="store_true", help="fewer and smaller instances")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(names):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    for name in options.suites or names:
        print(f"\n### {name}\n\n| Work | Measured | Baseline | Target | |\n{'| --- ' * 5}|")
        for row in import_module(f"{suites.__name__}.{name}").run(options.quick):
            print(row.markdown(), flush=True)


if __name__ == "__main__":
    main()
