"""The tables of every domain, for what works on the whole schema."""

from pkbench.access import models as access
from pkbench.commits import models as commits
from pkbench.db import Base
from pkbench.experiments import models as experiments
from pkbench.trends import models as trends

# A table is known once its module is imported.
_MODULES = access, commits, experiments, trends
METADATA = Base.metadata
