import pymupdf
import pytest

from crawler.channels.pdf import read_pdf
from crawler.channels.pdf.geometry import Box
from crawler.channels.pdf.tables import layout
from tests.channels.pdf.making import ENGLISH

CARGO = [
    ["Port", "Ships", "Tonnes", "Change"],
    ["Northhaven", "412", "18,300", "4.2%"],
    ["Saltmouth", "96", "2,750", "-1.0%"],
    ["Eastquay", "230", "11,020", "0.8%"],
    ["Longreach", "58", "940", "12.5%"],
]
LEFT, TOP, WIDTH, HEIGHT = 70, 200, 110, 20


@pytest.fixture
def page():
    page = pymupdf.open().new_page()
    page.insert_textbox((LEFT, 60, 520, 180), ENGLISH * 2, fontsize=10)
    return page


@pytest.fixture
def no_model(monkeypatch):
    monkeypatch.setattr(layout.Layout, "table_regions", lambda *_: pytest.fail("The layout model was used."))


def cell(row, column, rows=1, columns=1):
    left, top = LEFT + column * WIDTH, TOP + row * HEIGHT
    return pymupdf.Rect(left, top, left + columns * WIDTH, top + rows * HEIGHT)


def write(page, table, boxed=False):
    for row, texts in enumerate(table):
        for column, text in enumerate(texts):
            page.insert_text(cell(row, column).bl + pymupdf.Point(4, -6), text, fontsize=10)
            if boxed:
                page.draw_rect(cell(row, column), width=0.5)


def rule(page, *rows):
    for row in rows:
        page.draw_line(cell(row, 0).tl, cell(row, 4).tl, width=0.5)


def found(page):
    return read_pdf(page.parent.tobytes()).tables


def model_says(monkeypatch, size, row_lines, column_lines):
    """Stands in for the model, to repeat a mistake that it makes. Lines are counted in cells."""
    box = Box(*cell(0, 0, *size))
    region = layout.Region(box, [TOP + y * HEIGHT for y in row_lines], [LEFT + x * WIDTH for x in column_lines])
    monkeypatch.setattr(layout.Layout, "table_regions", lambda *_: [region])


def test_a_boxed_table_needs_no_model(page, no_model):
    write(page, CARGO, boxed=True)
    assert found(page) == [CARGO]


def test_a_merged_cell_has_its_text_at_the_top_left(page, no_model):
    write(page, [[], [], *CARGO[1:]], boxed=True)
    heads = {"Port": cell(0, 0, rows=2), "Traffic": cell(0, 1, columns=3)}
    for text, box in (heads | {text: cell(1, n) for n, text in enumerate(CARGO[0][1:], 1)}).items():
        page.draw_rect(box, width=0.5)
        page.insert_textbox(box, text, fontsize=10, align=pymupdf.TEXT_ALIGN_CENTER)
    assert found(page) == [[["Port", "Traffic", "", ""], ["", *CARGO[0][1:]], *CARGO[1:]]]


@pytest.mark.parametrize(("turn", "rotation", "zoom"), [(90, 0, 1), (-90, 0, 1), (90, 90, 1), (0, 180, 1), (0, 0, 12)])
def test_sideways_and_poster_sized_tables(page, no_model, turn, rotation, zoom):
    write(page, CARGO, boxed=True)
    sheet = pymupdf.open().new_page(width=800 * zoom, height=700 * zoom)
    sheet.show_pdf_page(sheet.rect, page.parent, rotate=turn)
    sheet.set_rotation(rotation)
    assert found(sheet) == [CARGO]


@pytest.mark.parametrize("rules", [(0, 1, 5), ()])
def test_the_model_finds_tables_without_boxes(page, rules):
    write(page, CARGO)
    rule(page, *rules)
    assert found(page) == [CARGO]


def test_columns_of_prose_and_lists_need_no_model(page, no_model):
    for left in (LEFT, 310):
        page.insert_textbox((left, 200, left + 220, 500), ENGLISH * 4, fontsize=10, align=pymupdf.TEXT_ALIGN_JUSTIFY)
    for number in range(1, 6):
        page.insert_text((LEFT, 550 + 15 * number), f"{number}.")
        page.insert_text((LEFT + 30, 550 + 15 * number), "Ask for estimates")
    assert found(page) == []


def test_a_bar_chart_is_no_table(page):
    page.draw_rect((70, 200, 470, 400))
    for number, share in enumerate((120, 170, 210, 260)):
        top = 215 + 45 * number
        for left, right in ((70, 70 + share), (70 + share, 470)):
            page.draw_rect((left, top, right, top + 25), fill=(0.6, 0.8, left / 500))
            page.insert_text(((left + right) / 2, top + 16), f"{(right - left) / 4:.1f}", fontsize=8)
    assert found(page) == []


def test_rows_and_columns_that_the_model_missed_are_parted(page, monkeypatch):
    write(page, CARGO)
    model_says(monkeypatch, (5, 4), [1, 3], [1, 3])
    assert found(page) == [CARGO]


def test_a_column_line_through_phrases_is_dropped(page, monkeypatch):
    table = [[f"{days} working days", f"{days}0"] for days in (2, 3, 5, 8)]
    write(page, table)
    model_says(monkeypatch, (4, 2), [1, 2, 3], [0.11, 1])
    assert found(page) == [table]


def test_wrapped_cells_stay_whole_and_leaders_go(page, monkeypatch):
    table = [["North quay", "Closed for repairs"], ["South quay", "Open daily"], ["Dry dock", "By appointment"]]
    for row, texts in enumerate(table):
        for column, text in enumerate(texts):
            wrapped = text.replace(" ", "\n", 1) + ("" if column else " ........")
            page.insert_text(cell(2 * row, column).tl + pymupdf.Point(4, 14), wrapped, fontsize=10)
    model_says(monkeypatch, (6, 2), [1, 2, 3, 4, 5], [1])
    assert found(page) == [table]


def test_a_heading_over_several_columns_stays_whole(page, monkeypatch):
    page.insert_text(cell(0, 2).bl + pymupdf.Point(-15, -6), "Traffic during the whole of last year", fontsize=10)
    page.draw_line(cell(1, 1).tl, cell(1, 4).tl, width=0.5)
    write(page, [[], *CARGO])
    model_says(monkeypatch, (6, 4), [2, 3, 4, 5], [1, 2, 3])
    rule(page, 0, 2, 6)
    assert found(page) == [[["", "Traffic during the whole of last year", "", ""], *CARGO]]


def test_tables_past_the_model_limit_are_named_and_the_text_kept(page, monkeypatch):
    monkeypatch.setattr(layout, "MAX_PAGES", 0)
    write(page, CARGO)
    content = read_pdf(page.parent.tobytes())
    assert (content.status, content.tables) == ("partial", [])
    assert content.problem.startswith("Page 1: tables past the limit")
    assert "Saltmouth" in content.text
