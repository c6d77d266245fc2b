"""A gate's outcome for a pull request's page and for a CI server's test report."""

import re
from xml.etree import ElementTree

from pkbench.gates.decision import GateVerdict
from pkbench.gates.outcome import percent
from pkbench.gates.schemas import CheckOut, GateOut, Quantity
from pkbench.units import format_ns

_ROWS_SHOWN = 50
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _text(text: str) -> str:
    """Markdown that renders as this text, and that mentions nobody."""
    flat = " ".join(_NOT_IN_XML.sub(" ", text).split())
    escaped = re.sub(r"[\\`*_\[\]|~$#!]", r"\\\g<0>", flat)
    return escaped.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("@", "@&#8203;")


def _interval(check: CheckOut) -> str:
    return f"{check.ratio_low:.3f} to {check.ratio_high:.3f}" if check.ratio_low and check.ratio_high else ""


def _amounts(check: CheckOut) -> list[str]:
    """The base's and the head's instruction count or time, as text."""
    if check.base_instructions and check.head_instructions:
        return [f"{check.base_instructions:,.0f}", f"{check.head_instructions:,.0f}"]
    return [format_ns(check.base_ns), format_ns(check.head_ns)]


def _kind(gate: GateOut, check: CheckOut) -> str:
    return gate.quantity if gate.quantity is Quantity.CPU_TIME else check.kind


def _side(revision: str | None, version: str | None) -> str:
    known = f"{version:.12}" if version else "unknown"
    return f"{revision} ({known})" if revision and not (version or "").startswith(revision) else known


def markdown(gate: GateOut, page_url: str) -> str:
    verdict = (gate.verdict or "running").capitalize()
    base = f"experiment {gate.base_experiment}" if gate.base_experiment else _side(gate.base, gate.base_version)
    facts = [f"Base {base}", f"head {_side(gate.head, gate.head_version)}", f"margin {percent(gate.margin)}"]
    facts += [f"{gate.rounds} rounds", "paired" if gate.paired else "unpaired"]
    facts += [f"on {gate.experiment.machine.name}"] if gate.experiment.machine else []
    lines = [
        f"## {verdict}: {_text(gate.experiment.name)}",
        "",
        _text(gate.sentence),
        "",
        _text(", ".join(facts) + "."),
    ]
    lines += [line for caution in gate.cautions for line in ("", f"> {_text(caution)}")]
    if gate.checks:
        lines += ["", "| Verdict | Case | Phase | Check | Head / base | 95% interval | Base | Head |"]
        lines += ["| --- | --- | --- | --- | ---: | ---: | ---: | ---: |"]
    for check in gate.checks[:_ROWS_SHOWN]:
        cells = [check.verdict or "", _text(check.label), _text(check.phase), _kind(gate, check), f"{check.ratio:.3f}"]
        lines.append(f"| {' | '.join([*cells, _interval(check), *_amounts(check)])} |")
    if len(gate.checks) > _ROWS_SHOWN:
        lines += ["", f"{len(gate.checks) - _ROWS_SHOWN} further checks are no worse than these."]
    if gate.log:
        # Indented, since a log could close a fence.
        lines += ["", *(f"    {line}" for line in _NOT_IN_XML.sub("", gate.log).splitlines())]
    return "\n".join([*lines, "", f"[Details](<{page_url}>)", ""])


def junit(gate: GateOut) -> str:
    """The outcome as JUnit XML, in which a regression is a failure and an inconclusive check is skipped."""
    suite = ElementTree.Element("testsuite", name=gate.experiment.name)
    for check in gate.checks if gate.verdict != "error" else []:
        name = f"{_kind(gate, check)} of {check.phase}: {check.label}"
        case = ElementTree.SubElement(suite, "testcase", classname=gate.experiment.name, name=name)
        if check.verdict in (GateVerdict.REGRESSION, GateVerdict.INCONCLUSIVE):
            message = (
                f"{check.verdict}: head / base is {check.ratio:.3f} ({_interval(check)}), margin {percent(gate.margin)}"
            )
            base, head = _amounts(check)
            tag = "failure" if check.verdict is GateVerdict.REGRESSION else "skipped"
            # Some CI servers show the message, and others only the text.
            ElementTree.SubElement(case, tag, message=message).text = f"{message}\nbase {base}, head {head}"
    if gate.verdict in ("error", None):
        case = ElementTree.SubElement(suite, "testcase", classname=gate.experiment.name, name="gate")
        ElementTree.SubElement(case, "error", message=gate.sentence).text = f"{gate.sentence}\n{gate.log or ''}"
    for attribute, path in {"tests": "*", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}.items():
        suite.set(attribute, str(len(suite.findall(path))))
    root = ElementTree.Element("testsuites")
    root.append(suite)
    ElementTree.indent(root)
    return _NOT_IN_XML.sub("", ElementTree.tostring(root, encoding="unicode", xml_declaration=True)) + "\n"
