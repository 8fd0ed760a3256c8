"""Prints the line of one rule, or the lines of a section, or all of them."""

from typing import Annotated

from fracas.cli import flags
from fracas.cli.render import output
from fracas.cli.render.fight import print_rules
from fracas.core.language import _
from fracas.reading.rule_index import look_up
from fracas.service import models

_NUMBER = flags.argument("[NUMBER]", _("A rule or a section, as the log cites it. Default: every rule."))


def run(number: Annotated[str | None, _NUMBER] = None, as_json: flags.AsJson = False) -> None:
    if as_json:
        output.print_json(models.Rules.of(rules=look_up(number)))
    else:
        print_rules(output.console(), look_up(number))
