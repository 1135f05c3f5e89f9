"""Are a department's figures right, on real pages and through faults?

The evaluation data's `department_trial.py` serves real pages on loopback, for 30 simulated
researchers whose author lists are cut, and checks three indices for each. This is a fit.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

from benchmarks.rig import SHARED, Figure, data

TRIALS = {
    "As served": [],
    "Without meta tags or scripts": ["--text-only"],
    "With errors and robots.txt bans": ["--faults"],
    "Killed halfway, and run again": ["--kill"],
}


def measure():
    command = [sys.executable, SHARED / "tools" / "department_trial.py", data("author-pages")]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "BYLINE_HOST_DELAYS": "*=0.05"}
    for what, options in TRIALS.items():
        found = json.loads(subprocess.check_output([*command, *options], env=environment))
        yield Figure(
            what,
            "{exact} exact, {range_holds} in range, {wrong} wrong".format(**found),
            "{requests} asked, {fetched_twice} twice, {against_robots} forbidden".format(**found),
        )
