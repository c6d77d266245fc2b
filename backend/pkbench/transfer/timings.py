"""Experiments from a table of timings, with the mapping that it was read by and notes on all that was left out."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import PureWindowsPath

from pkbench import limits
from pkbench.catalogue.schema import COMMON_AXES, SCALING, Algorithm
from pkbench.errors import BadInputError, TooLargeError
from pkbench.experiments.mapping import ColumnRole as Role
from pkbench.experiments.mapping import DecimalMark, MappedColumn, TableMapping, TableMetric, Unit
from pkbench.results.schemas import RESERVED_COLUMNS
from pkbench.specs.schema import shown
from pkbench.transfer import blanks, notes, suggestions, titles, weak
from pkbench.transfer.cases import UNNAMED_ALGORITHM, MappedTable, Source, TimedCase, Times
from pkbench.transfer.cells import Column, has_value, read_count, read_times
from pkbench.transfer.format import OUR_COLUMNS, ExperimentRecord, Part, whole
from pkbench.transfer.options import ImportOptions, Question, UnclearError
from pkbench.transfer.records import TimedExperiment
from pkbench.transfer.roles import WORKER_ROLES, Roles
from pkbench.transfer.sheets import Sheet, read_csv
from pkbench.transfer.summary_rows import summary_rows


class TableReading:
    """A table read into experiments.

    While it has `questions` it has no `experiments`, and its mapping is a suggestion.
    """

    def __init__(self, sheet: Sheet, options: ImportOptions, algorithms: Iterable[Algorithm]) -> None:
        self.sheet, self.options = sheet, options
        self.roles = Roles(sheet, options)
        self.experiments: list[TimedExperiment] = []
        self.notes: list[str] = []
        self._names: dict[str, str] = {}
        self._metrics: list[TableMetric] = []
        self._taken = {*OUR_COLUMNS}
        self._growing_sizes: set[str] = set()
        try:
            self._read({algorithm.name: algorithm for algorithm in algorithms})
        except UnclearError as unclear:
            self.roles.questions += unclear.questions
        except TooLargeError:
            raise
        except BadInputError as error:
            self.roles.questions.append(Question(problem=str(error)))

    @property
    def questions(self) -> list[Question]:
        return self.roles.questions

    def parts(self) -> Iterator[Part]:
        return (part for experiment in self.experiments for part in experiment.parts())

    def _read(self, algorithms: Mapping[str, Algorithm]) -> None:
        roles, harness = self.roles, self.sheet.harness
        if harness:
            roles.give_harness_roles(harness.roles)
            roles.questions += harness.questions
            self.notes += harness.notes
        suggestions.suggest_times(roles)
        if not roles.having(Role.TIME):
            # The other roles are still worth showing, but their questions may go once the time is known.
            suggestions.suggest_others(roles)
            del roles.questions[1:]
            return
        sheet = self._without_untimed_rows()
        if harness:
            roles.columns = sheet.columns
            suggestions.suggest_parameters(roles)
        else:
            roles.columns = blanks.as_if_merged(roles, sheet.columns)
            roles.give_pkbench_roles()
            suggestions.suggest_others(roles)
            blanks.settle(roles, sheet.columns)
        self._name_columns()
        table = self._mapped_table()
        if self.questions:
            return
        sources = self._on_the_named_machine(table.cases(algorithms))
        self._scale_weakly(sources)
        remarks, mapping = self.notes, self.mapping
        options = [name for name in table.settings if name not in (*self._meanings, *COMMON_AXES)]
        for source, cases in sources.items():
            # A size that weak scaling took out is no option any more.
            used = [
                name for name in options if name not in self._growing_sizes or any(name in one.axes for one in cases)
            ]
            name = self._experiment_name(source, table)
            own = mapping.model_copy(update={"machine": source[1] or None})
            self.experiments.append(TimedExperiment(name, source, cases, used, own, algorithms, remarks, self.options))
        described = notes.on_mapping(mapping, self.options.unit, self.sheet.names)
        self.notes = [*described, *remarks, *notes.on_baselines(self.experiments)]

    def _on_the_named_machine(self, sources: dict[Source, list[TimedCase]]) -> dict[Source, list[TimedCase]]:
        if not (machine := self.options.machine):
            return sources
        if len({source[1] for source in sources}) > 1:
            raise BadInputError("the table names several machines, and their timings are never pooled", "machine")
        return {(experiment, machine, build): cases for (experiment, _, build), cases in sources.items()}

    @cached_property
    def _meanings(self) -> dict[str, str]:
        """The axes of ours that titles stand for. A column whose axis is settled otherwise is an ordinary setting."""
        settled = ["algorithm", *titles.SOURCES] if self.sheet.harness else ["algorithm"] * bool(self.options.program)
        return {name: meaning for name, meaning in titles.SETTINGS.items() if meaning not in settled}

    def _failed_rows(self, columns: list[Column]) -> list[int]:
        """The rows in which a harness reports a failed benchmark, without a time."""
        roles = {column: self.roles.of.get(column.title) for column in columns if self.sheet.harness}
        failed = {row for one in roles if roles[one] is Role.ERROR for row, text in enumerate(one.cells) if text}
        times = [column for column in roles if roles[column] is Role.TIME]
        return sorted(row for row in failed if not any(has_value(column.cells[row]) for column in times))

    def _without_untimed_rows(self) -> Sheet:
        sheet, times = self.sheet, self.roles.having(Role.TIME)
        summing, failed = set() if sheet.harness else summary_rows(self.roles), set(self._failed_rows(sheet.columns))
        rows = [row for row in range(len(sheet.lines)) if row not in summing and row not in failed]
        lacking = [row for row in rows if not all(has_value(column.cells[row]) for column in times)]
        for what, left_out in (
            ("Rows that sum up others, or whose repeat has no number, are left out", summing),
            ("Runs without a time are left out", lacking),
        ):
            self.notes += notes.on_lines(what, times[0], left_out)
        if not (rows := [row for row in rows if any(has_value(column.cells[row]) for column in times)]):
            raise BadInputError(f"there are no timings in the column {shown(times[0].title)}")
        return sheet.in_rows(sorted([*rows, *failed]))

    def _name_columns(self) -> None:
        roles = self.roles
        if roles.across not in (None, Role.ROUND):
            # Nothing says which of a row's times its measurements belong to.
            roles.give(Role.IGNORED, *roles.having(Role.MEASUREMENT))
        names = {column.name for column in roles.columns}
        for column in roles.having(Role.SETTING):
            meaning = self._meanings.get(column.name)
            # Our own tables have `operation` as an option beside `phase`.
            free = meaning not in self._names.values() and (meaning == column.name or meaning not in names)
            fits = meaning not in ("key_bits", "message_length") or all(map(read_count, column.values))
            self._names[column.title] = meaning if meaning and free and fits else self._option_name(column.name)
        for column in roles.having(Role.MEASUREMENT):
            self._names[column.title] = self._metric_name(column.name, column.title)

    def _option_name(self, wanted: str) -> str:
        """Reserves a free name for an option. It may be that of a result column that came after the first release."""
        name = titles.free_name(wanted, self._taken - (OUR_COLUMNS - RESERVED_COLUMNS - {*self._names.values()}))
        self._taken.add(name)
        return name

    def _metric_name(self, wanted: str, title: str) -> str:
        metric = TableMetric(name=titles.free_name(wanted, {SCALING}), title=title)
        while not self._taken.isdisjoint(metric.described().columns):
            metric.name += "_"
        self._taken.update(metric.described().columns)
        self._metrics.append(metric)
        return metric.name

    def _mapped_table(self) -> MappedTable:
        roles, decimal, harness = self.roles, self.options.decimal, self.sheet.harness
        named = {role: {self._names.get(one.title, role.value): one for one in roles.having(role)} for role in Role}
        settings = named[Role.SETTING] | named[Role.PROCESSES] | named[Role.THREADS]
        digests = settings.pop(self._names[roles.digests.title]) if roles.digests else None
        given = next((column.cells for column in roles.having(Role.UNIT)), [""] * len(roles.columns[0].cells))
        times = []
        for column, apart in zip(roles.having(Role.TIME), self._across(settings), strict=True):
            unit = self._unit(column)
            wall_ns, mark = read_times(
                column, [own or unit for own in given], self.options.decimal, points=self.sheet.points
            )
            decimal = decimal or mark
            times.append(Times(self._without_zeros(column, wall_ns, settings), apart))
        if not any(one.wall_ns for one in times):
            raise roles.having(Role.TIME)[0].error(0, "is not a time above 0, and nor is any other")
        rounds, errors = (next(iter(named[role].values()), None) for role in (Role.ROUND, Role.ERROR))
        return MappedTable(
            times,
            settings,
            named[Role.MEASUREMENT],
            rounds,
            errors,
            digests,
            decimal,
            self.sheet.points,
            self.options.blanks,
            algorithm=self.options.program or (harness.name if harness else UNNAMED_ALGORITHM),
            verbatim=harness is not None,
            failed_rows=self._failed_rows(roles.columns),
        )

    def _unit(self, column: Column) -> Unit | None:
        """The unit of a column of times. Runs across without a unit have that of the mean beside them."""
        means = [
            one for one in self.roles.columns if titles.SUMMARY.match(one.name) and self.roles.across == Role.ROUND
        ]
        own, *others = (titles.time_unit(one.title) for one in (column, *means))
        return own or self.options.unit or next(filter(None, others), None)

    def _across(self, settings: Mapping[str, Column]) -> Iterator[dict[str, Column]]:
        """For each column of times, the setting that its title gives."""
        times, across = self.roles.having(Role.TIME), self.roles.across
        if across in (None, Role.ROUND):
            yield from ({} for _ in times)
            return
        name, labels = titles.plain_name(str(across)), titles.differences([column.name for column in times])
        if name in WORKER_ROLES:
            if name in settings:
                raise BadInputError(f"the column {shown(settings[name].title)} counts the {name} already", "across")
            labels = [titles.numbered(column.name)[1] or label for column, label in zip(times, labels, strict=True)]
        elif name in settings or name not in {"algorithm", "implementation", "phase"} & self._meanings.keys():
            name = self._option_name("variant" if name in settings else name)
        for column, label in zip(times, labels, strict=True):
            yield {name: replace(column, cells=[label] * len(column.cells))}

    def _without_zeros(self, column: Column, times: dict[int, float], keys: Mapping[str, Column]) -> dict[int, float]:
        """The times without cases that have only zeros, and so were not run.

        A zero among a case's other times is refused, since leaving it out would raise the median.
        """
        if not (zeros := [row for row, time in times.items() if not time]):
            return times
        cases = [tuple(key.cells[row] for key in keys.values()) for row in range(len(column.cells))]
        timed = {cases[row] for row, time in times.items() if time}
        for row in zeros:
            if cases[row] in timed or self.roles.across == Role.ROUND:
                raise column.error(row, "is not a time above 0; was the clock too coarse?")
        self.notes += notes.on_lines(f"Runs whose {column.title} is 0 are left out", column, zeros)
        return {row: time for row, time in times.items() if time}

    def _scale_weakly(self, sources: Mapping[Source, list[TimedCase]]) -> None:
        new_names: dict[str, str] = {}

        def new_name(wanted: str) -> str:
            if wanted not in new_names:
                title = wanted.replace("_", " ").capitalize()
                is_metric = not wanted.endswith("_per_worker")
                new_names[wanted] = self._metric_name(wanted, title) if is_metric else self._option_name(wanted)
            return new_names[wanted]

        for source, cases in sources.items():
            if self.options.scaling == "weak" and not source[0].lower().startswith("strong"):
                weak.declare_weak(cases)
            self._growing_sizes |= weak.to_work_per_worker(cases, new_name)
        if any(case.axes.get(SCALING) == "weak" for cases in sources.values() for case in cases):
            growing = f" What grows with them: {', '.join(sorted(self._growing_sizes))}." * bool(self._growing_sizes)
            self.notes.append(f"Weak scaling: the work is taken to grow in proportion to the workers.{growing}")

    def _experiment_name(self, source: Source, table: MappedTable) -> str:
        file = PureWindowsPath(self.options.filename or "").stem
        varying = [column.title for column in table.settings.values() if len(column.values) > 1]
        described = self.roles.having(Role.TIME)[0].title + f" by {', '.join(varying)}" * bool(varying)
        described = self.options.program or (self.sheet.harness.name if self.sheet.harness else described)
        on_machine = f" on {source[1]}" * bool(source[1])
        return (self.options.name or source[0] or (file or described) + on_machine)[: limits.NAME_CHARACTERS]

    @property
    def mapping(self) -> TableMapping:
        roles = self.roles
        columns = [
            MappedColumn(
                title=column.title,
                role=(role := roles.of.get(column.title, Role.SETTING)),
                name=self._names.get(column.title),
                unit=self._unit(column) if role is Role.TIME else None,
            )
            for column in self.sheet.columns
        ]
        said = self.options.model_dump(include={"scaling", "blanks", "decimal", "machine"})
        said["harness"] = self.sheet.harness and self.sheet.harness.name
        return TableMapping(columns=columns, metrics=self._metrics, across=roles.across, sheet=self.sheet.name, **said)


def read_timings(
    text: str, algorithms: Iterable[Algorithm], name: str | None, unit: Unit | None, decimal: DecimalMark | None
) -> tuple[list[ExperimentRecord], list[str]]:
    """The whole experiments of a CSV text whose reading is clear, and the notes."""
    options = ImportOptions(name=name, unit=unit, decimal=decimal)
    reading = TableReading(read_csv(text.encode(), options), options, algorithms)
    if reading.questions:
        raise UnclearError(*reading.questions)
    return whole(reading.parts()), reading.notes
