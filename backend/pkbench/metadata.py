"""The tables of every domain, for what works on the whole schema."""

from pkbench.access import models as access
from pkbench.db import Base
from pkbench.experiments import models as experiments

# A table is known once its module is imported.
_MODULES = access, experiments
METADATA = Base.metadata
