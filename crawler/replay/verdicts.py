"""The result of testing one adapter, as people and CI servers read it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, SubElement, indent, tostring

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(slots=True)
class Verdict:
    name: str
    passed: bool
    summary: str
    details: list[str] = field(default_factory=list)
    seconds: float = 0

    @property
    def report(self) -> str:
        """Safe in a terminal and in XML, although it quotes crawled text."""
        return _NOT_XML.sub("\ufffd", "\n".join([self.summary, *(f"  {line}" for line in self.details)]))


def junit_xml(verdicts: Sequence[Verdict], suite_name: str) -> bytes:
    root = Element("testsuites")
    failures, seconds = sum(not each.passed for each in verdicts), sum(each.seconds for each in verdicts)
    counts = {"tests": str(len(verdicts)), "failures": str(failures), "errors": "0", "time": f"{seconds:.3f}"}
    suite = SubElement(root, "testsuite", {"name": suite_name} | counts)
    for verdict in verdicts:
        case = SubElement(suite, "testcase", classname=suite_name, name=verdict.name, time=f"{verdict.seconds:.3f}")
        if not verdict.passed:
            SubElement(case, "failure", message=verdict.report.partition("\n")[0]).text = verdict.report
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"
