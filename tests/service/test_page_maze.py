import json
import re

from playwright.sync_api import expect

from tests.support import DATA, rows

CASE = rows("web-game.jsonl")[0]
LINK = f"?n={CASE['n']}&seed={CASE['seed']}"
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}


def diagonals(page, kind=""):
    """The diagonals on the board, in slot order."""
    found = page.locator(f"#board .diagonal{kind}")
    names = found.evaluate_all("(all) => all.map((group) => group.dataset.diagonal)")
    return [[int(v) for v in name.split("-")] for name in names]


def middle(page, diagonal):
    box = page.locator("[data-diagonal='{}-{}'] .core".format(*diagonal)).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def play(page, slots):
    for slot in slots:
        page.mouse.click(*middle(page, diagonals(page)[slot]))


def par(page):
    expect(page.locator("#par")).to_have_text(re.compile(r"^\d+$"))
    return int(page.text_content("#par"))


def advised(page):
    expect(page.locator("#board .advised")).to_have_count(1)
    return diagonals(page, ".advised")[0]


def test_following_hints_wins_at_par(visit):
    known = next(row for row in rows("distances.jsonl") if row["n"] == 9 and "seed" in row)
    page = visit(f"?n=9&seed={known['seed']}")
    assert par(page) == known["maze"]
    for _ in range(known["maze"]):
        expect(page.locator("#win")).to_be_hidden()
        page.click("#hint")
        page.mouse.click(*middle(page, advised(page)))
    expect(page.locator("#win-title")).to_have_text(f"Perfect: {known['maze']} flips")
    expect(page.locator("#review-summary")).to_have_text("Every move was a best move.")
    assert sorted(diagonals(page)) == sorted(known["target"])
    assert page.locator("#board .tick").count() == 6


def test_keyboard_play_and_the_review_of_wasted_moves(visit):
    page = visit(LINK)
    best = par(page)
    for key in ["ArrowRight", "ArrowRight", "Enter"]:
        page.keyboard.press(key)
    assert sorted(CASE["start"])[1] not in diagonals(page)
    page.keyboard.press("Space")
    assert diagonals(page, ".white") == CASE["start"]
    for _ in range(best):
        page.keyboard.press("h")
        expect(page.locator("#board .advised")).to_be_focused()
        page.keyboard.press("Enter")
    expect(page.locator("#win-title")).to_have_text(f"Solved in {best + 2} flips")
    expect(page.locator("#review-summary")).to_contain_text("wasted 2 flips")
    assert page.locator("#review button").count() == best + 2
    page.locator("#review .wasted").first.click()
    expect(page.locator("#message")).to_contain_text(re.compile(r"Move [12], .* wasted"))
    assert advised(page)


def test_a_red_diagonal_stays_and_says_why(visit):
    page = visit(LINK)
    play(page, CASE["save"]["moves"])
    red = [d for d, colour in zip(CASE["after"], CASE["colours"], strict=True) if colour == "red"]
    assert diagonals(page, ".red") == red
    assert page.locator("#board .lock").count() == len(red)
    page.mouse.click(*middle(page, [1, 5]))
    assert page.text_content("#message").replace("\N{EN DASH}", "-") == (
        "1-5 is red, so it cannot flip: move 7 flipped its neighbour 0-5. "
        "Flip 1-6 to turn it green."
    )
    assert diagonals(page) == CASE["after"] and page.text_content("#moves") == "7"


def test_hovering_previews_the_flip(visit):
    page = visit(LINK, reduced_motion="no-preference")
    page.mouse.move(*middle(page, CASE["start"][0]))
    assert page.get_attribute(".quadrilateral", "d").count("L") == 3
    ghost = page.locator(".ghost").evaluate("(path) => path.getTotalLength()")
    page.mouse.click(*middle(page, CASE["start"][0]))
    assert diagonals(page)[0] == [3, 6]
    turned = page.locator("[data-diagonal='3-6'] .stroke")
    while turned.evaluate("(path) => path.getTotalLength()") != ghost:
        page.wait_for_timeout(50)
        assert page.evaluate("performance.now()") < 60_000


def test_reload_undo_redo_and_reset(visit):
    page = visit(LINK)
    play(page, CASE["save"]["moves"])
    page.click("#undo")
    before = diagonals(page)
    page.reload()
    assert diagonals(page) == before != CASE["after"]
    page.click("#redo")
    page.goto("/")
    assert diagonals(page) == CASE["after"] and page.url.endswith(LINK)
    page.click("#reset")
    assert diagonals(page) == CASE["start"] and page.text_content("#moves") == "0"

    play(page, [0])
    page.select_option("#size", "10")
    page.click("#new")
    assert len(diagonals(page, ".white")) == 7 and "?n=10&seed=" in page.url
    page.go_back()
    expect(page.locator("#moves")).to_have_text("1")


def test_stored_progress_still_loads_and_damaged_progress_does_no_harm(visit, cli):
    page = visit("?n=99&seed=1")
    expect(page.locator("#message")).to_contain_text("needs n from 7 to 17")
    store = "(all) => { for (const key in all) localStorage[key] = JSON.stringify(all[key]); }"
    page.evaluate(store, json.loads((DATA / "page-storage.json").read_text()))
    page.goto("/")
    assert page.text_content("#moves") == "3" and page.is_enabled("#redo")
    save = json.loads(page.evaluate("localStorage['flipwise.maze']"))["games"][0]
    assert cli("hint", "-", stdin=json.dumps(save)).code == 0
    page.click("#figure-tab")
    expect(page.locator("#total")).to_have_text("8")

    damaged = {"format_version": 1, "games": [None, 7], "segments": [["x"]], "numbers": []}
    page.evaluate(store, {"flipwise.maze": damaged, "flipwise.figure": damaged})
    page.goto("/" + LINK)
    assert diagonals(page) == CASE["start"]


def test_play_goes_on_while_a_hint_is_pending(visit):
    held = []
    page = visit(
        LINK, before=lambda page: page.route("**/v1/hint", lambda route: held.append(route))
    )
    with page.expect_event("requestfailed", lambda request: request.url.endswith("/v1/hint")):
        page.click("#hint")
        expect(page.locator("#hint")).to_have_attribute("aria-busy", "true")
        play(page, [0])
    assert page.text_content("#moves") == "1" and len(held) == 1
    expect(page.locator("#hint")).to_have_attribute("aria-busy", "false")


def test_without_the_solver_the_game_still_plays(visit):
    page = visit(LINK, before=lambda page: page.route("**/v1/*", lambda route: route.abort()))
    expect(page.locator("#par")).to_have_text("?")
    play(page, [0])
    page.click("#hint")
    expect(page.locator("#message")).to_contain_text("cannot be reached")
    page.unroute("**/v1/*")
    page.click("#hint")
    assert advised(page) and par(page)


def test_a_nudge_marks_vertices_and_the_solution_leaves_the_game_alone(visit):
    page = visit(LINK, before=lambda page: page.clock.install())
    play(page, CASE["save"]["moves"])
    page.click("#nudge")
    expect(page.locator(".beacon").first).to_be_visible()
    assert not diagonals(page, ".advised")
    page.click("#solution")
    expect(page.locator("#replay")).to_be_visible()
    page.clock.run_for(60_000)
    expect(page.locator("#message")).to_contain_text(", proved shortest")
    assert sorted(diagonals(page)) == sorted(CASE["target"])
    page.click("#replay-close")
    assert diagonals(page) == CASE["after"]


def test_a_phone_shows_everything_and_plays_by_touch(visit):
    page = visit(
        "?n=17&seed=42", before=lambda page: page.route("**/v1/*", lambda r: r.abort()), **PHONE
    )
    for count, diagonal in enumerate(diagonals(page), 1):
        page.touchscreen.tap(*middle(page, diagonal))
        assert diagonal not in diagonals(page) and page.text_content("#moves") == str(count)
    page.tap("#colours")
    assert page.locator(".sign").count() == 15
    assert set(page.locator(".letter").all_text_contents()) == set("ABCD")
    for tab in ("#maze-tab", "#figure-tab"):
        page.tap(tab)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
