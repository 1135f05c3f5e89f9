"""Every router, in the order of the menu. A new one is for staff only: see `access`."""

from interfaces.web.api import results
from interfaces.web.api import runs as api_runs
from interfaces.web.routes import (
    account,
    analysis,
    appeals,
    compare,
    decisions,
    discovery,
    distributions,
    expertise,
    files,
    freeze,
    identity,
    links,
    own_record,
    person,
    public,
    rerun,
    results_table,
    review,
    runs,
    sign_in,
    upload,
)
from interfaces.web.site import MenuSection

SECTIONS = (
    MenuSection(public.router),
    MenuSection(sign_in.router),
    MenuSection(account.router),
    MenuSection(results_table.router, tab=("Results", "")),
    MenuSection(distributions.router, tab=("Distributions", "/distributions")),
    MenuSection(review.router, tab=("Review", "/review")),
    MenuSection(identity.router, tab=("People in doubt", "/identity")),
    MenuSection(compare.router, tab=("Compare", "/compare")),
    MenuSection(analysis.router, tab=("Analysis", "/analysis")),
    MenuSection(expertise.router),
    MenuSection(runs.router, menu=("Runs", "/"), tab=("Progress", "/progress")),
    MenuSection(upload.router, menu=("Evaluate", "/queue")),
    MenuSection(discovery.router, menu=("Discover", "/discoveries")),
    MenuSection(appeals.router, menu=("Appeals", "/appeals")),
    MenuSection(decisions.router, menu=("Decisions", "/decisions")),
    MenuSection(person.router),
    MenuSection(links.router),
    MenuSection(rerun.router),
    MenuSection(files.router),
    MenuSection(freeze.router),
    MenuSection(own_record.router),
    MenuSection(api_runs.router),
    MenuSection(results.router),
)
