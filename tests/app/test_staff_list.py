import pytest
from openpyxl import Workbook

from station.app.importing.staff_list import read_list
from station.errors import MediaError
from station.media import sheets

PEOPLE = [("José Niño", "007"), ("Søren O’Brien", "E2")]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "staff.csv").write_bytes(text.encode(encoding))
        return read_list(tmp_path / "staff.csv")

    return read


def who(staff):
    return [(row.name, row.reference) for row in staff.rows if not row.fault]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252", "mac_roman"])
@pytest.mark.parametrize(
    "text",
    [
        "Name,ID\nJosé Niño,007\nSøren O’Brien,E2",
        "Staff, 27;;\r\n;;\r\nName;Vorname;Pers.-Nr.\r\nNiño;José;007\r\n;;\r\nO’Brien;Søren;E2",
        'No.\tNombre\tApellidos\tBadge #\n1\tJosé\tNiño\t="007"\n2\tSøren\tO’Brien\tE2\n\tTotal: 2',
        "sep=|\n|Name|First name|Staff ID|ID\n| José  Niño |José|'007|1\n|Søren O’Brien|Søren|E2|2",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(read, text, encoding):
    assert who(read(text, encoding)) == PEOPLE


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Imię;Nazwisko\nŁukasz;Wałęsa", "cp1250"),
        ("Имя;Фамилия\nИван;Петров", "cp1251"),
        ("氏名;社員番号\n山田太郎;", "cp932"),
    ],
)
def test_other_code_pages_are_read_and_named(read, text, encoding):
    staff = read(text, encoding)
    assert staff.rows[0].name == text.split("\n")[1].replace(";", " ").strip()
    assert encoding in staff.notes[0]


def test_one_column_keeps_its_commas_and_apostrophes(read):
    assert who(read("Name\nLovelace, Ada\n't Hooft")) == [("Lovelace, Ada", ""), ("'t Hooft", "")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Ada,E1\nBo,E2", "no column of names"),
        ("Name,Badge,Staff ID\nAda,1,2", r"'Badge' \(column 2\) and 'Staff ID'"),
        ("Name,ID\n", "nobody below it"),
        ('Name,ID\n"Ada,E1\nBo,E2\n', "never closed"),
    ],
)
def test_a_list_that_cannot_be_understood_is_refused(read, text, cause):
    with pytest.raises(MediaError, match=cause):
        read(text)


def test_a_bad_row_is_named_and_the_others_are_read(read):
    staff = read("Name,ID,Active\nKing, Ada,E1,y\n,E2,\nBo,1.2E+11,\nCy,E4,maybe\nDi,E5,No")
    causes = ["more cells", "no name", "rounded", "'maybe'"]
    assert all(cause in row.fault for cause, row in zip(causes, staff.rows, strict=False))
    assert (who(staff), staff.rows[-1].line, staff.rows[-1].active) == ([("Di", "E5")], 6, False)


def test_a_workbook_gives_numbers_as_they_are_shown(tmp_path):
    book = Workbook()
    book.active.append(["About this file"])
    sheet = book.create_sheet("Staff")
    sheet.append(["Name", "Employee number"])
    shown = {"General": "42", "00000": "00042", '"E"0000': "E0042", "000\\-00": "000-42", "0": "42"}
    for number_format in shown:
        sheet.append(["Ada", 42.0])
        sheet.cell(sheet.max_row, 2).number_format = number_format
    book.save(tmp_path / "staff.xlsx")
    assert [row.reference for row in read_list(tmp_path / "staff.xlsx").rows] == [*shown.values()]
    (tmp_path / "cut.xlsx").write_bytes((tmp_path / "staff.xlsx").read_bytes()[:2000])
    with pytest.raises(MediaError, match="cut short"):
        read_list(tmp_path / "cut.xlsx")


def test_a_list_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_ROWS", 3)
    with pytest.raises(MediaError, match="more than 3 rows"):
        read("Name\na\nb\nc")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_many_accents_are_not_taken_for_another_script(read, encoding):
    assert who(read("Name\nNaë Mölâ-Siçlîsâ\n```", encoding)) == [("Naë Mölâ-Siçlîsâ", "")]


@pytest.mark.parametrize(
    "text",
    [
        "Username,Display name,User ID\nada,Ada King,E1\nbo,Bo Ek,E2",
        "ID,Name,\n,First,Last\nE1,Ada,King\nE2,Bo,Ek",
        "Name,,ID\nSurname,First name,\nKing,Ada,E1\nEk,Bo,E2",
        "Name,ID,Room\nSales:\nAda King,E1,4\nVacant,E7,4\nTBA,E8,\nBo Ek,E2,5\nn/a,E9,5\n"
        "-,E6,5\nPage 1 of 1,,",
    ],
)
def test_logins_headings_and_vacancies_are_not_taken_for_names(read, text):
    assert who(read(text)) == [("Ada King", "E1"), ("Bo Ek", "E2")]


def test_a_column_with_no_header_and_a_line_that_may_be_a_heading_are_reported(read):
    assert "line 2 (Sales)" in read("Name,ID\nSales,\nAda,E1\nBo,E2").notes[0]
    assert read("Name,,,ID\nAda,King,,E1").notes == ["These columns are not used: column 2."]
