"""JUnit XML in pytest's dialect: one test case for each question."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.platforms.digest import Digest

_NOT_XML = re.compile("[\ufffe\uffff]")
"""All that XML forbids and a digest may still hold."""
_COUNTS = {
    "tests": "testcase",
    "failures": "*/failure",
    "errors": "*/error",
    "skipped": "*/skipped",
}


def junit_xml(digest: Digest) -> str:
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name=digest.assignment, time=f"{digest.seconds:.3f}")
    if not digest.items:
        case = SubElement(suite, "testcase", classname=digest.assignment, name="notebook")
        SubElement(case, "error", type=digest.outcome, message=digest.headline).text = digest.text
    for item in digest.items:
        case = SubElement(suite, "testcase", classname=digest.assignment, name=item.name)
        if item.outcome != "passed":
            tag = "skipped" if item.outcome == "written" else "failure"
            SubElement(case, tag, type=item.status, message=item.summary).text = item.text
    SubElement(suite, "system-out").text = digest.text
    suite.attrib |= {name: str(len(suite.findall(path))) for name, path in _COUNTS.items()}
    indent(root)
    document = _NOT_XML.sub("\ufffd", tostring(root, "unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{document}\n'
