"""The parts of a page that jobs fill. static/jobs.js runs them one at a time, in the order of the page."""

from typing import Any

from markupsafe import Markup

from fracas.core.language import _
from fracas.web.views.controls import button
from fracas.web.views.markup import Content, tag


def live(id: str, job: str, classes: str = "", *meanwhile: Content, **more: Any) -> Markup:
    """The job at that address fills it. When the address changes, it is greyed until that is redone."""
    return filled_by(id, id, classes, *meanwhile, data_job=job, **more)


def filled_by(owner: str, id: str, classes: str = "", *meanwhile: Content, **more: Any) -> Markup:
    """A further part that is filled by the job of the element `owner`."""
    return tag("div", classes, meanwhile, id=id, data_filled_by=owner, **more)


def stop_button() -> Markup:
    """Shown only while a job has been running for a while."""
    return button(_("Stop"), None, "quiet stops", "stop", data_stop=True)
