"""Reading a table in each file format. NAMES and ROWS are a sample table's header and rows."""

import unicodedata

from minineuron import read_csv, train
from minineuron.data.readers import ReadOptions, read_table

from ..helpers import TestCase
from .fruit import NAMES, ROWS, format_rows, replace_cell

FORMATS = {
    "semicolons": format_rows(delimiter=";"),
    "tabs": format_rows(delimiter="\t"),
    "decimal commas": format_rows(delimiter=";").replace(".", ","),
    "decimal commas with no header": format_rows(ROWS, ";").replace(".", ","),
    "quoted decimal commas": format_rows(format_cell=lambda c: f'"{c}"').replace(".", ","),
    "byte-order mark": "\ufeff" + format_rows(),
    "byte-order mark and no header": "\ufeff" + format_rows(ROWS),
    "CRLF line endings": format_rows(end="\r\n"),
    "CR line endings": format_rows(end="\r"),
    "no final newline": format_rows().rstrip(),
    "quotes and spaces": format_rows(format_cell=lambda c: f' "{c}" '),
    "blank rows": "\n" + format_rows(end="\n\n,,,\n"),
    "trailing separator": format_rows(end=",\n"),
    "empty first column": format_rows([["", *row] for row in (NAMES, *ROWS)]),
    "title": "Fruit, by weight\n\n" + format_rows(),
    "padded title": "Fruit;;;\n;;;\n" + format_rows(delimiter=";"),
    "title with many commas": "One, two, three, four, five, six\n" + format_rows(),
    "title and no header": "Fruit\n" + format_rows(ROWS),
    "pandas index": format_rows([["", *NAMES], *([str(i), *row] for i, row in enumerate(ROWS))]),
    "spaces": format_rows(delimiter="  ", format_cell=lambda c: f'"{c}"' if " " in c else c),
    "R row names": format_rows(
        [NAMES, *([str(i), *row] for i, row in enumerate(ROWS))],
        " ",
        format_cell=lambda c: f'"{c}"',
    ),
    "doubled tabs": format_rows(
        delimiter="\t", format_cell=lambda c: f'"{c}"' if " " in c else c
    ).replace("\tfig", "\t\tfig"),
    "comments": "# made up, for a test\n"
    + format_rows([NAMES, *ROWS[:5]])
    + "% more\n"
    + format_rows(ROWS[5:]),
    "a header in a comment": "# " + format_rows(),
    "a footnote": format_rows() + "\nSource: a test\n",
    "Weka's ARFF": "% fruit\n@RELATION fruit\n@attribute tamaño real\n@attribute 'weight' real\n"
    "@attribute town {León,'New York'}\n@attribute kind {piña,pear,fig}\n@DATA\n"
    + format_rows(ROWS).replace("New York", "'New York'"),
    "a rare case variant": format_rows([[x.upper() for x in NAMES], *ROWS]).replace(
        "León", "LEÓN", 1
    ),
    "mixed Unicode forms": unicodedata.normalize("NFD", format_rows([NAMES, *ROWS[:9]]))
    + format_rows(ROWS[9:]),
}


class Formats(TestCase):
    def test_standard_csv_is_read_unchanged(self):
        table = read_csv(self.write_file(format_rows()))
        self.assertEqual((table.names, [list(row) for row in zip(*table.columns)]), (NAMES, ROWS))

    def test_every_format_trains_the_same_net_and_gets_the_same_predictions(self):
        reference = train(read_csv(self.write_file(format_rows())), epochs=3).model
        self.run_successfully(
            "train",
            self.write_file(format_rows()),
            "--epochs",
            3,
            "--save",
            self.directory / "net.json",
        )
        expected = reference.predict([row[:3] for row in ROWS])
        for name, text in FORMATS.items():
            with self.subTest(name):
                path = self.write_file(text)
                self.assertEqual(train(read_csv(path), epochs=3).model.net, reference.net)
                lines = self.run_successfully(
                    "predict", self.directory / "net.json", path
                ).splitlines()
                self.assertEqual([line.split(",")[-1] for line in lines[1:]], expected)


class InvalidFiles(TestCase):
    def test_an_invalid_cell_in_any_row_is_reported_with_its_line_and_column(self):
        for cell in "inf", "about 3", "1_0", "1e999":
            for row in 0, 1, 23:
                for header in True, False:
                    with self.subTest(cell=cell, row=row, header=header):
                        path = self.write_file(replace_cell(row, 1, cell, header))
                        location = f"line {row + 1 + header}, column 2"
                        self.assert_command_fails(
                            location if row or header else "line 1 could be column names",
                            "train",
                            path,
                        )

    def test_an_encoding_other_than_utf_8_requires_the_encoding_flag(self):
        for encoding in "cp1252", "utf-16":
            with self.subTest(encoding):
                path = self.write_file(format_rows(), encoding=encoding)
                self.assert_command_fails("--encoding", "train", path)
                self.assertEqual(
                    self.run_json("train", path, "--encoding", encoding)["inputs"][0], "tamaño"
                )
        self.assert_command_fails("unknown text encoding", "train", path, "--encoding", "klingon")

    def test_a_workbook_must_be_saved_as_csv(self):
        path = self.write_file("PK\x03\x04\0\0", "scores.xlsx")
        for flags in [], ["--encoding", "cp1252"]:
            with self.subTest(flags):
                self.assert_command_fails("save it as CSV\n", "train", path, *flags)


class Sampling(TestCase):
    def test_a_large_file_is_sampled_with_a_note(self):
        path = self.write_file("x,y\n" + "".join(f"{i / 8},{i % 2}\n" for i in range(2000)))
        table = read_table(path, ReadOptions(max_cells=400))
        self.assertTrue(150 < len(table) < 250 and "10.0%" in table.notes[0])
        self.assertEqual(self.run_json("train", path, "--rows", 50, "--epochs", 1)["rows"], 50)

    def test_a_short_row_is_an_error_even_if_it_is_not_sampled(self):
        for index in range(100, 2000, 400):
            with self.subTest(index):
                path = self.write_file("x,y,z\n" + "1,2,3\n" * index + "1,2\n" + "1,2,3\n" * 99)
                with self.assertRaisesRegex(ValueError, f"line {index + 2}, .* 3 cells, not 2"):
                    read_table(path, ReadOptions(max_cells=60))

    def test_trailing_empty_rows_do_not_count_toward_the_sample(self):
        path = self.write_file("x,y\n" + "1.5,2\n" * 100 + ",\n" * 2000)
        table = read_table(path, ReadOptions(max_cells=400))
        self.assertEqual((len(table), table.notes), (100, []))
