"""A move or an edit that cannot be saved is refused with the cause, and can be saved later."""

import sqlite3
from contextlib import closing, contextmanager

from helpers import gamebook
from serving import until


@contextmanager
def failing(path, table):
    """Meanwhile the database takes no change to that table, as on a full disk."""
    with closing(sqlite3.connect(path, timeout=20, isolation_level=None)) as database:
        database.execute(
            f"CREATE TRIGGER full BEFORE UPDATE ON {table} BEGIN SELECT RAISE(ABORT, 'disk is full'); END"
        )
        try:
            yield
        finally:
            database.execute("DROP TRIGGER full")


def test_an_answer_that_cannot_be_saved_is_refused_and_can_be_given_again(server):
    fight = server.http.post("/api/fights", json=gamebook([(10, 4)], [(8, 4)]).to_dict()).json()
    at, move = f"/api/fights/{fight['id']}", {"revision": 1, "answer": [3, 4]}
    with failing(server.home / "fights.sqlite", "fights"):
        reply = server.http.post(f"{at}/answer", json=move)
        assert (reply.status_code, "disk is full" in reply.json()["error"]) == (400, True)
        assert server.http.get(at).json() == fight
    assert server.http.post(f"{at}/answer", json=move).json()["revision"] == 2


def test_an_edit_that_could_not_be_saved_is_saved_with_the_next(server, visit):
    from playwright.sync_api import expect

    def saved():
        with closing(sqlite3.connect(server.home / "scenarios.sqlite", timeout=20)) as database:
            return "".join(data for (data,) in database.execute("SELECT data FROM drafts"))

    page = visit(server.url)
    fields = page.locator("input[data-field]:visible")
    with failing(server.home / "scenarios.sqlite", "drafts"):
        before = [fields.nth(n).input_value() for n in (0, 1)]
        fields.nth(0).fill("731")
        expect(page.get_by_text("disk is full").first).to_be_visible()
        assert '"731"' not in saved()
    fields.nth(1).fill("732")
    until(lambda: '"732"' in saved())
    assert '"731"' in saved()
    for n, value in enumerate(before):  # the server is shared with other tests
        fields.nth(n).fill(value)
    until(lambda: '"731"' not in saved() and '"732"' not in saved())
