"""All that the Libraries page says about signatures and key exchange."""

from collections.abc import Mapping

from pkbench.catalogue.schema import Algorithm
from pkbench.experiments.schemas import ExperimentSummary
from pkbench.libraries.answers import answers_from
from pkbench.libraries.handshakes import LEFT_OUT, handshakes_of
from pkbench.libraries.schemas import LibraryGuide, Party
from pkbench.libraries.standings import standings_of
from pkbench.libraries.variants import FAMILIES, HYBRID_KEM, smallest_reaching, variants_of
from pkbench.results.series import Measured

PRESET = "tls"
_USUAL_LEVEL = 128


def guide(measured: Measured, algorithms: Mapping[str, Algorithm], level: int | None) -> LibraryGuide:
    summary = ExperimentSummary.model_validate(measured.experiment)
    variants = variants_of(measured, algorithms)
    if not variants:
        return LibraryGuide(experiment=summary)
    levels = {variant.level for variant in variants}
    level = level or (_USUAL_LEVEL if _USUAL_LEVEL in levels else min(levels))
    # The hybrid's KEM is the one that people deploy, so it is shown at the lower levels too.
    smallest = smallest_reaching(variants, level)
    shown = [one for one in variants if one in smallest or (one.name == HYBRID_KEM and one.level >= level)]
    standings = [
        standings_of(family, party, shown, algorithms.values(), level) for family in FAMILIES for party in Party
    ]
    handshakes = handshakes_of(variants, shown, level)
    return LibraryGuide(
        experiment=summary,
        levels=sorted(levels),
        security_bits=level,
        answers=answers_from(standings, handshakes),
        standings=standings,
        handshakes=handshakes,
        handshakes_leave_out=LEFT_OUT,
    )
