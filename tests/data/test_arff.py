"""Reading ARFF, the Attribute-Relation File Format of the Weka toolkit."""

from minineuron import read_csv

from ..helpers import TestCase

HEADER = "% about\n@relation r\n@attribute a numeric\n  @ATTRIBUTE 'b c' {AA,Aa,NA,'x, y'} % two\n"


class Arff(TestCase):
    def test_comments_quotes_escapes_and_missing_values_are_parsed(self):
        rows = "% rows\n1,AA % first\n2, 'x, y'\n?,\"it\\'s 5%\"\n4\t?\n%\n"
        header = HEADER.replace("NA", '"it\'s 5%"')
        table = read_csv(self.write_file(f"{header}@data\n{rows}"))
        self.assertEqual(table.names, ["a", "b c"])
        self.assertEqual(table.columns, [["1", "2", "", "4"], ["AA", "x, y", "it's 5%", ""]])

    def test_declared_labels_are_never_merged_or_missing(self):
        rows = "".join(f"{i / 7},{['AA', 'Aa', 'NA'][i % 3]}\n" for i in range(30))
        path = self.write_file(f"{HEADER}@data\n{rows}")
        # "--case merge" merges undeclared labels that differ only in case.
        self.assertEqual(
            self.run_json("train", path, "--case", "merge")["labels"], ["AA", "Aa", "NA"]
        )

    def test_invalid_and_unsupported_lines_are_reported_by_number(self):
        for pattern, body in {
            "line 6: .*row weights": "@data\n1,AA,{5}\n",
            "line 6: .*sparse": "@data\n{0 1, 1 AA}\n",
            "line 6: a quote": "@data\n1,'AA\n",
            "line 5: .*simple type": "@attribute bag relational\n",
            "no line @data": "",
            "line 7, column 2: 'aa' is not declared": "@data\n1,AA\n2,aa\n",
            "line 7: expected 2 values, not 1": "@data\n1,AA\nAa\n",
        }.items():
            with self.subTest(pattern):
                self.assert_command_fails(pattern, "train", self.write_file(HEADER + body))
