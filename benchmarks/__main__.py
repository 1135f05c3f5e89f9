"""Run benchmarks, one after another, and print their tables as docs/measured.md holds them."""

import argparse
import os
import sys
import tempfile
import time
import traceback
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from importlib import import_module

from benchmarks.rig import Unavailable, page
from benchmarks.rig.contents import benchmarks


def figures_of(name):
    """Run in a process of its own, which has its own home and reaches only loopback."""
    with tempfile.TemporaryDirectory() as home, redirect_stdout(sys.stderr):
        for variable in [one for one in os.environ if one.startswith("BYLINE_")]:
            del os.environ[variable]
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ.update(BYLINE_HOME=home, BYLINE_ONLY_HOSTS="127.0.0.0/8", OMP_NUM_THREADS="1")
        return list(import_module(f"benchmarks.{name}").measure())


def run(benchmark, *, write):
    """Print one section. Whether it went well."""
    started = time.monotonic()
    try:
        with ProcessPoolExecutor(1) as pool:
            section = benchmark.section(pool.submit(figures_of, benchmark.name).result())
    except Unavailable as reason:
        print(f"{benchmark.name}: skipped, since {reason}", file=sys.stderr)
        return True
    except Exception:
        print(f"{benchmark.name}: FAILED\n{traceback.format_exc()}", file=sys.stderr)
        return False
    print(section, end="\n\n", flush=True)
    print(f"{benchmark.name}: {time.monotonic() - started:.0f} s", file=sys.stderr)
    if write:
        page.write({benchmark.name: section})
    return True


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help="areas or benchmarks; by default, all")
    parser.add_argument(
        "--skip", action="append", default=[], metavar="NAME", help="leave out an area or benchmark"
    )
    parser.add_argument("--list", action="store_true", help="show the benchmarks, and run none")
    parser.add_argument("--write", action="store_true", help="also put the tables in the docs")
    asked = parser.parse_args()
    known = list(benchmarks())
    names = {name for one in known for name in (one.name, one.area)}
    if unknown := {*asked.names, *asked.skip} - names:
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}. See --list.")
    chosen = [one for one in known if not asked.names or {one.name, one.area} & set(asked.names)]
    chosen = [one for one in chosen if {one.name, one.area}.isdisjoint(asked.skip)]
    if asked.list:
        print("\n".join(f"{one.name:28} {one.question}" for one in chosen))
    elif failed := [one.name for one in chosen if not run(one, write=asked.write)]:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
