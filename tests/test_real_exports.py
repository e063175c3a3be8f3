"""Files as particular programs write them, and prose that only looks like one. Model-written."""

import json
import re
import textwrap

from tests.support import FolderTestCase
from tests.test_corpus_formats import TWO, sentences
from tests.test_tables import workbook

A, B = TWO


class Text(FolderTestCase):
    def check(self, name, content, expected=TWO):
        self.assertEqual(sentences(self.write(name, content)), expected, content[:200])

    def test_a_chat_in_any_locale(self):
        for head in (
            "02/01/2023፣ 9:05 ከሰዓት - ",
            "2023. 1. 2. 오후 9:05 - ",
            "02/01/2023, 9:05 in the evening - ",
            "02/01/2016, 21:05:11: ",
            "[Monday, January 2, 2023 9:05 PM] ",
        ):
            self.check("chat.txt", f"{head}Amina Ali: {A}\n{head}+255 712 345: {B}\n")

    def test_a_chat_that_opens_with_many_notices(self):
        notices = "1/2/23, 21:05 - Amina Ali joined using this group's invite link\n" * 80
        self.check("chat.txt", f"{notices}1/2/23, 21:06 - Amina Ali: {A}\n{B}\n")

    def test_an_attachment_leaves_only_its_caption(self):
        said = [f"{A} \u200eimage omitted", "a b.pdf • \u200e3 pages \u200edocument omitted"]
        attached = "".join(f"\u200e[02/01/2023, 21:05:11] Amina: {text}\n" for text in said)
        self.check("_chat.txt", f"{attached}[02/01/2023, 21:06:00] Amina: {B}\n")

    def test_a_whole_telegram_account(self):
        chat = {"messages": [{"from": "Amina Ali", "text": text} for text in TWO]}
        account = {"about": "Your data", "personal_information": {"bio": "x" * 4000}}
        self.check("result.json", json.dumps({**account, "chats": {"list": [chat]}}))

    def test_what_pandas_writes(self):
        for heading in ("text", "sentensi", "0"):
            self.check("a.csv", f",{heading}\n0,{A}\n1,{B}\n")
        for whole in (
            {"id": {"0": 7, "1": 8}, "text": {"0": A, "1": B}},
            {"0": {"id": 7, "text": A}, "1": {"id": 8, "text": B}},
            {"columns": ["id", "text"], "index": [0, 1], "data": [[7, A], [8, B]]},
            {"train": [{"text": A}], "test": [{"text": B}]},
            {"1": A, "2": B, "3": ""},
        ):
            self.check("a.json", json.dumps(whole))

    def test_data_sets(self):
        self.check("a.tsv", f"sentence\taccents\n{A}\tKiswahili cha Bara\n{B}\t\n")
        self.check("a.txt", f"__label__a {A}\n__label__b {B}\n")
        self.check("a.xlsx", workbook([["", "text"], ["", A], ["", B]]))
        tagged = "\n".join("".join(f"{word}\tO\n" for word in text.split()) for text in TWO)
        self.check("a.txt", re.sub(r"(?m)^\b", "sw:", tagged))
        self.check("a.txt", "juma\tN01a\nanalala\tV\nsasa\tADV\n.\tZE\n", [A])

    def test_a_sheet_of_notes_before_the_data(self):
        sheets = [["Collected in May"]], [["id", "text"], [1, A], [2, B]]
        with self.assertWarnsRegex(UserWarning, "left out sheet 'Read me'"):
            self.check("a.xlsx", workbook(*sheets, first="Read me"))

    def test_prose_below_numbered_rows_keeps_its_first_clause(self):
        for gap in ",\t":
            rows = "".join(f"{n}{gap}{A}\n" for n in range(250))
            self.check("a.txt", f"{rows}watoto{gap} wanacheza nje\n", [A] * 250 + [B])

    def test_a_speaker_goes_on_in_the_next_cue(self):
        cues = ["- Juma analala sasa.\n- Watoto", "wanacheza nje."]
        self.check("a.srt", "".join(f"1\n00:00:01,000 --> 00:00:02,000\n{c}\n\n" for c in cues))

    def test_a_menu_left_open_ends_with_its_parent(self):
        self.check("a.html", f"<div><nav><div>Home</div><button>Go</div><p>{A}<p>{B}")

    def test_double_spaced_prose_is_joined(self):
        prose = ["mvuvi alikwenda ziwani asubuhi na mapema kabla ya jua kuchomoza", B] * 6
        wrapped = textwrap.fill(". ".join(prose) + ".", 40)
        self.check("a.txt", wrapped.replace("\n", "\n\n"), prose)

    def test_prose_is_not_taken_for_a_table_or_for_vectors(self):
        self.check(
            "a.txt", "We speak French, Spanish, Russian\nOne, two, three\n",
            ["we speak french spanish russian", "one two three"],
        )  # fmt: skip
        self.check("a.txt", "We sold 3,399 cars\n" * 3, ["we sold 3,399 cars"] * 3)
        self.check("a.txt", f"3 2\n{A}\n{B}\n", ["3 2", A, B])

    def test_notes_about_a_data_set_stay_out(self):
        self.write("a.txt", f"{A}\n{B}\n")
        self.write("MD5SUMS", "d41d8cd98f00b204e9800998ecf8427e  a.txt\n")
        self.write("info.json", '{"about": "Some news", "features": {"text": {"dtype": "str"}}}')
        with self.assertWarnsRegex(UserWarning, "MD5SUMS, info.json"):
            self.assertEqual(sentences(self.folder), TWO)
