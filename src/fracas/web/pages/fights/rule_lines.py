"""The dialog that a rule's number in the log opens."""

from fracas.core.language import _
from fracas.reading.rule_index import look_up
from fracas.web.pages.fights.play import table
from fracas.web.routing import Page, Request, page
from fracas.web.views.controls import dialog
from fracas.web.views.markup import tag


@page("/fights/{id}/rules")
def rule_lines(request: Request, number: int) -> Page:
    first, *rest = look_up(request.text("number"))
    content = (
        tag("p", "", first.text),
        [tag("p", "", tag("b", "", each.number), f" {each.text}") for each in rest],
    )
    with request.host.fights.looking_at(number) as held:
        under = table(held.view(), held.referee)
    return under._replace(
        dialog=dialog(_("Rule {number}", number=first.number), f"/fights/{number}", content)
    )
