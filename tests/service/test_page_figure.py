import json

from playwright.sync_api import expect

from tests.support import DATA


def spot(page, x, y):
    """Where a point of the sheet's grid lies on the screen."""
    return page.evaluate(
        """([x, y]) => {
             const matrix = document.getElementById("sheet").getScreenCTM();
             const point = new DOMPoint(20 + 40 * x, 20 + 40 * y).matrixTransform(matrix);
             return [point.x, point.y];
           }""",
        [x, y],
    )


def drag(page, start, end):
    page.mouse.move(*spot(page, *start))
    page.mouse.down()
    page.mouse.move(*spot(page, *end))
    page.mouse.up()


def expect_answer(page, count, total):
    expect(page.locator("#count")).to_have_text(str(count))
    expect(page.locator("#total")).to_have_text(str(total))


def upload(page, name, content):
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": content})


def test_draw_lines_and_type_numbers(visit):
    page = visit("?n=7&seed=0")
    page.get_by_role("tab", name="Triangle Game").click()
    page.click("#figure-clear")
    for start, end in [((1, 1), (13, 1)), ((13, 1), (1, 13)), ((1, 13), (1, 1)), ((13, 1), (1, 6))]:
        drag(page, start, end)
    expect_answer(page, 3, 0)
    page.get_by_role("button", name="Number").click()
    for at, number in [((3, 2), "8"), ((3, 8), "IV")]:
        page.mouse.click(*spot(page, *at))
        page.keyboard.type(number + "\n")
    expect_answer(page, 3, 24)
    page.click("#step-back")
    expect(page.locator("#step-detail")).to_have_text("Inside: 8 + IV = 12")

    page.reload()
    expect_answer(page, 3, 24)
    page.get_by_role("button", name="Erase").click()
    page.mouse.click(*spot(page, 7, 3.5))
    expect_answer(page, 1, 12)
    page.click("#figure-undo")
    expect_answer(page, 3, 24)


def test_a_line_drawn_to_a_crossing_meets_it_exactly(visit):
    page = visit("#triangles")
    page.click("#figure-clear")
    for start, end in [((0, 0), (11, 0)), ((0, 0), (10, 10)), ((11, 0), (1, 13))]:
        drag(page, start, end)
    page.mouse.click(*spot(page, 4, 0))
    page.mouse.click(*spot(page, 6.25, 6.25))
    expect_answer(page, 3, 0)
    kept = json.loads(page.evaluate("localStorage['flipwise.figure']"))
    assert kept["segments"][-1] == [4, 0, "143/23", "143/23"]


def test_drawing_by_keyboard(visit):
    page = visit("#triangles")
    page.click("#figure-clear")
    page.focus("#sheet")
    for stroke in (["Right"] * 3, ["Up"] * 3, ["Left", "Down"] * 3):
        for key in ["Enter", *(f"Arrow{way}" for way in stroke), "Enter"]:
            page.keyboard.press(key)
    for key in ["ArrowRight", "ArrowRight", "ArrowUp", "-", "7", "Enter"]:
        page.keyboard.press(key)
    expect_answer(page, 1, -7)


def test_drop_a_file_and_step_through_its_triangles(visit):
    page = visit("?n=7&seed=0")
    content = list((DATA / "four-regions.json").read_text().encode("utf-16"))
    transfer = page.evaluate_handle(
        """(bytes) => {
             const transfer = new DataTransfer();
             transfer.items.add(new File([new Uint8Array(bytes)], "four.json"));
             return transfer;
           }""",
        content,
    )
    page.dispatch_event("#board", "drop", {"dataTransfer": transfer})
    expect_answer(page, 6, 83)
    values, outlines = [], set()
    for _ in range(6):
        page.click("#step-next")
        values.append(int(page.text_content("#step-detail").split()[-1]))
        outlines.add(page.get_attribute(".shade", "d"))
    assert sorted(values) == [1, 8, 9, 18, 19, 28] and len(outlines) == 6


def test_a_files_text_stays_text_and_its_numbers_stay_exact(visit):
    page = visit("#triangles")
    name, huge = "<img src=x>", 10**20 + 1
    figure = {"regions": [{"id": 1, "value": huge, "vertices": [name, "b", "c"]}], "lines": []}
    upload(page, f"{name}.json", json.dumps(figure).encode())
    expect_answer(page, 1, f"{huge:,}")
    page.click("#step-next")
    for place in ("#sheet", "#step-detail", "#figure-message"):
        expect(page.locator(place)).to_contain_text(name)
    assert page.locator("main img").count() == 0

    upload(page, "broken.json", b'{"regions": [')
    expect(page.locator("#figure-message")).to_contain_text("not valid JSON: line 1")
    expect_answer(page, "\N{EN DASH}", "\N{EN DASH}")
