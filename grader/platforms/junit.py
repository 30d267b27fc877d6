"""JUnit XML in pytest's dialect: one test case for each question."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.platforms.plain_feedback import PlainFeedback

_NOT_XML = re.compile("[\ufffe\uffff]")
"""All that XML forbids and plain feedback may still hold."""
_COUNTS = {
    "tests": "testcase",
    "failures": "*/failure",
    "errors": "*/error",
    "skipped": "*/skipped",
}


def junit_xml(told: PlainFeedback) -> str:
    root, writer = Element("testsuites"), told.writer
    suite = SubElement(root, "testsuite", name=told.assignment, time=f"{told.seconds:.3f}")
    if not told.questions:
        case = SubElement(suite, "testcase", classname=told.assignment, name="notebook")
        SubElement(case, "error", type=told.result, message=told.headline).text = told.text
    for question in told.questions:
        case = SubElement(suite, "testcase", classname=told.assignment, name=question.name)
        if question.is_failed or not question.automatic:
            summary = ": ".join([writer.verdict(question), *writer.paragraphs(question)[:1]])
            tag = "failure" if question.automatic else "skipped"
            element = SubElement(case, tag, type=question.status, message=summary)
            element.text = writer.explanation(question)
    SubElement(suite, "system-out").text = told.text
    suite.attrib |= {name: str(len(suite.findall(path))) for name, path in _COUNTS.items()}
    indent(root)
    document = _NOT_XML.sub("\ufffd", tostring(root, "unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{document}\n'
