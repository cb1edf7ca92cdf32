from ..helpers import TestCase


class Digits(TestCase):
    def test_digits_are_learned_and_an_ascii_image_is_classified(self):
        net = self.directory / "net.json"
        self.assertGreater(self.run_json("train", "digits", "--save", net)["test_accuracy"], 0.9)
        seven = "#####\n....#\n...#.\n..#..\n..#..\n.#...\n.#...\n"
        path = self.write_file(f"{seven}\n" + ".#.\n##.\n" + ".#.\n" * 4 + "###\n", "typed.txt")
        self.assertEqual(
            self.run_successfully("predict", net, path), "figure,prediction\n1,7\n2,1\n"
        )
        for image in "######\n", "##\n#\n", "  #\n #\n#\n":
            with self.subTest(image):
                pattern = "full grid of # and ., at most 7 lines of 5"
                self.assert_command_fails(pattern, "predict", net, self.write_file(image))
