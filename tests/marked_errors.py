"""Compares diagnostics with the `//~ ERROR CODE` marks of a source. A bare mark takes any code."""

import re

from compiling import line_of

from oxidec.diagnostics.formats import render_all

MARKER = re.compile(r"//~ ERROR((?: \w+)*)\s*$")


def marks_in(source):
    return {
        (number, code)
        for number, line in enumerate(source.split("\n"), 1)
        if (marker := MARKER.search(line))
        for code in marker[1].split() or [""]
    }


def as_marks(errors, wanted):
    """`errors` are pairs of line and code."""
    return {(line, "" if (line, "") in wanted else code) for line, code in errors}


def assert_marked_errors(source, found):
    wanted = marks_in(source)
    errors = [(line_of(each), each.code) for each in found if each.level == "error"]
    assert as_marks(errors, wanted) == wanted, render_all(found)
    assert not [each for each in found if (each.code or "").startswith(("OX00", "OX03"))]
