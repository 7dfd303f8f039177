"""What the checks found, as text and as JUnit XML."""

from dataclasses import dataclass
from xml.etree import ElementTree

from onomast.publish.checks.rules import Rule


@dataclass(frozen=True)
class Checks:
    passed: list[Rule]
    failed: list[Rule]
    skipped: list[Rule]

    @property
    def broken(self) -> list[str]:
        """The failed invariants. With any of these, no result can be trusted."""
        return [rule.failure() for rule in self.failed if rule.is_invariant]

    def summary(self) -> str:
        return "\n".join(
            [
                f"Checks: {len(self.passed)} passed, {len(self.failed)} failed.",
                *(f"  FAILED: {rule.failure()}" for rule in self.failed),
                *(f"  {rule.skip_note()}" for rule in self.skipped),
            ]
        )

    def junit(self) -> bytes:
        rules = self.passed + self.failed + self.skipped
        counts = {"tests": rules, "failures": self.failed, "errors": [], "skipped": self.skipped}
        suites = ElementTree.Element("testsuites")
        totals = {name: str(len(members)) for name, members in counts.items()}
        suite = ElementTree.SubElement(suites, "testsuite", totals, name="onomast checks")
        cases = {
            rule.name: ElementTree.SubElement(
                suite, "testcase", classname="onomast", name=rule.name
            )
            for rule in rules
        }
        for rule in self.failed:
            # XML has no way to write a control character, which a file's name may hold.
            message = "".join(filter(str.isprintable, rule.failure()))
            ElementTree.SubElement(cases[rule.name], "failure", message=message)
        for rule in self.skipped:
            ElementTree.SubElement(cases[rule.name], "skipped", message=rule.skip_note())
        ElementTree.indent(suites)
        return bytes(ElementTree.tostring(suites, encoding="utf-8", xml_declaration=True))
