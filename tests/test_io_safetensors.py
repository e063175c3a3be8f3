"""safetensors files, built from the format's description and by its makers' package."""

import io
import json
import struct
import tracemalloc
from array import array

from skipgram import SkipgramError
from skipgram.io import safetensors
from tests.support import FolderTestCase, peer

ROWS = [[1.5, -2.0, 0.0], [96.0, -0.25, 3.0]]
NUMBERS = [*ROWS[0], *ROWS[1]]


def built(dtype, data, shape=(2, 3), offsets=None):
    """A file whose tensor "t" comes after another."""
    index = {
        "__metadata__": {"format": "pt"},
        "first": {"dtype": "BOOL", "shape": [3], "data_offsets": [0, 3]},
        "t": {"dtype": dtype, "shape": shape, "data_offsets": offsets or [3, 3 + len(data)]},
    }
    text = json.dumps(index).encode()
    return struct.pack("<Q", len(text)) + text + b"\1\0\1" + data


class Safetensors(FolderTestCase):
    def rows(self, content, name="t"):
        return [list(row) for row in safetensors.read(self.write("m.safetensors", content), name)]

    def test_each_type_of_number(self):
        upper_halves = b"".join(struct.pack("<f", number)[2:] for number in NUMBERS)
        self.assertEqual(self.rows(built("BF16", upper_halves)), ROWS)
        for dtype, code in {"F64": "d", "F32": "f", "F16": "e"}.items():
            self.assertEqual(self.rows(built(dtype, struct.pack(f"<6{code}", *NUMBERS))), ROWS)
        self.assertEqual(self.rows(built("I8", b"\x01\xff", [2])), [[1, -1]])
        self.assertEqual(self.rows(built("U16", b"\x01\xff", [])), [[0xFF01]])

    def test_names_and_shapes(self):
        path = self.write("m.safetensors", built("I8", bytes(6)))
        self.assertEqual(safetensors.shapes(path), {"first": (3,), "t": (2, 3)})

    def test_faults_are_named_and_nothing_promised_is_allocated(self):
        faults = {
            b"": "no safetensors file",
            b"version https://git-lfs.github.com/spec/v1\n": "no safetensors file",
            struct.pack("<Q", 2) + b"[]": "no safetensors file",
            built("F32", bytes(24), (2, -3)): "damaged",
            built("F32", bytes(24), offsets=[27, 3]): "damaged",
            built("F32", bytes(24))[:-1]: "cut short",
            built("F32", bytes(24), (10**9, 1), [3, 3 + 4 * 10**9]): "cut short",
            built("F32", bytes(24), (10**9, 3)): "does not fit its shape",
            built("F8_E4M3", bytes(6)): "of type 'F8_E4M3'",
            built("F16", struct.pack("<6e", *NUMBERS[:5], float("nan"))): "NaN",
        }
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        for content, pattern in faults.items():
            with self.subTest(pattern), self.assertRaisesRegex(SkipgramError, f"m.saf.*{pattern}"):
                self.rows(content)
        self.assertLess(tracemalloc.get_traced_memory()[1], 10**6)
        with self.assertRaisesRegex(SkipgramError, "no tensor 'other'; it has 'first', 't'"):
            self.rows(built("I8", bytes(6)), "other")

    def test_numbers_are_written_at_multiples_of_their_size(self):
        for name in ("t", "tt"):
            file = io.BytesIO()
            safetensors.write(file, {"odd": (array("b", [1]), [1]), name: (array("d", [2]), [1])})
            self.assertEqual(file.getvalue().index(struct.pack("<d", 2)) % 8, 0)

    def test_its_makers_read_what_we_write(self):
        load_file = peer("safetensors.numpy").load_file
        with open(self.folder / "m.safetensors", "wb") as file:
            tensors = {"odd": (array("b", [1, -2, 3]), [3]), "t": (array("f", NUMBERS), [2, 3])}
            safetensors.write(file, tensors)
        theirs = {name: tensor.tolist() for name, tensor in load_file(file.name).items()}
        self.assertEqual(theirs, {"odd": [1, -2, 3], "t": ROWS})
