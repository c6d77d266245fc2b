from collections.abc import Collection

from sqlalchemy import case, func, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session, undefer

from pkbench.catalogue.schema import Catalogue
from pkbench.errors import UnavailableError
from pkbench.machines.models import HEARTBEAT, Build, Machine, Obstacle
from pkbench.machines.schemas import BuildOut, Hardware


def list_machines(db: Session) -> list[Machine]:
    return list(db.scalars(select(Machine).order_by(Machine.online.desc(), Machine.name, Machine.id)))


def usable_machines(db: Session) -> list[Machine]:
    """Those that are up or, if none is, those that have had a worker."""
    known = [machine for machine in list_machines(db) if machine.seen_at]
    return [machine for machine in known if machine.online] or known


def count_online(db: Session) -> int:
    return db.scalar(select(func.count()).select_from(Machine).where(Machine.online)) or 0


def known_catalogues(db: Session) -> list[tuple[Machine, Catalogue]]:
    """The machines that have had a worker, those with one now first, and then the latest."""
    machines = db.scalars(
        select(Machine)
        .where(Machine.catalogue.is_not(None))
        .options(undefer(Machine.catalogue))
        .order_by(case((Machine.online, None), else_=Machine.seen_at).desc().nulls_first(), Machine.name, Machine.id)
    )
    return [(machine, Catalogue.model_validate(machine.catalogue)) for machine in machines]


def require_catalogues(db: Session) -> list[tuple[Machine, Catalogue]]:
    if known := known_catalogues(db):
        return known
    raise UnavailableError("no worker has ever connected, so there is no catalogue yet; start `pkbench worker`")


def register(db: Session, hardware: Hardware, build: BuildOut, catalogue: Catalogue) -> None:
    db.execute(insert(Build).values(build.model_dump()).on_conflict_do_nothing())
    facts = hardware.model_dump() | {"build_id": build.id, "catalogue": catalogue.model_dump(mode="json")}
    db.execute(insert(Machine).values(facts).on_conflict_do_update(index_elements=[Machine.id], set_=facts))
    report_presence(db, hardware.id, online=True)


def report_presence(db: Session, machine_id: str, *, online: bool) -> bool:
    """False if the machine is not registered."""
    until = func.now() + 3 * HEARTBEAT if online else None
    seen = update(Machine).where(Machine.id == machine_id).values(seen_at=func.now(), online_until=until)
    return db.scalar(seen.returning(Machine.id)) is not None


def report_obstacle(db: Session, machine_ids: Collection[str], obstacle: Obstacle) -> None:
    lasting = {"obstacle": obstacle, "obstacle_until": func.now() + 2 * HEARTBEAT}
    db.execute(update(Machine).where(Machine.id.in_(machine_ids)).values(lasting))
