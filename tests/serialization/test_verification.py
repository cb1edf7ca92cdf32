"""`save` and `export` verify that the serialized net has the outputs of the original.

`create_lesson_net` returns a 2-2-1 sigmoid net with fixed weights. `EDITS[0]` holds the
`mock.patch.object` arguments that replace its forward pass.
"""

import functools
import math
from unittest import mock

from minineuron import export, ops, save

from ..cases import EditedNetCase
from ..helpers import create_lesson_net


class EditedNets(EditedNetCase):
    def test_save_and_export_reject_a_net_whose_forward_pass_is_patched(self):
        for edit in self.EDITS[0], (ops.sigmoid, "compute", math.atan):
            with self.subTest(edit), mock.patch.object(*edit):
                for write in export, functools.partial(save, path=self.directory / "net.json"):
                    self.assertRaisesRegex(ValueError, "other outputs", write, create_lesson_net())
