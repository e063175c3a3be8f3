"""Chats give their messages and no sender's name, and minutes stay whole. All are model-written."""

import json
import warnings

from skipgram import fit
from skipgram.corpus import Corpus
from tests.test_corpus_formats import (
    SAMPLES,
    TWO,
    A,
    B,
    FileTestCase,
    paragraph,
    sentences,
    word_document,
)
from tests.test_files import zipped


def timed(*lines, start=3, step=1, head="12/03/2024, 10:{:02} - "):
    return "".join(f"{head.format(start + n * step)}{line}\n" for n, line in enumerate(lines))


class Chats(FileTestCase):
    def test_the_name_of_a_chat_is_not_saved(self):
        content = (SAMPLES / "chat.txt").read_bytes()
        paths = [self.write("Chat with Asha.txt", b"My export\n\n" + content)]
        paths.append(self.write("Asha.zip", zipped({"_chat.txt": content})))
        fit(paths, epochs=9, dim=2).save(self.folder / "model.json")
        self.assertNotRegex((self.folder / "model.json").read_text("utf-8"), "(?i)asha|person")

    def test_chats_in_any_locale_keep_no_name(self):
        for stamp in (
            "3/1/24, 9:10\u202fPM - ",
            "01.03.2024, 21:10 - ",
            "1/3/2024 9:10 p. m. - ",
            "01/03/2024, 9:10 ከሰዓት - ",
            "2024/3/1 下午9:10 - ",
            "\u200f١\u200f/٣\u200f/٢٠٢٤، ٩:١٠ م - ",
            "[01/03/2024, 21:10:05] ",
            "[2024-03-01 21:10] ",
            "[21:10, 01/03/2024] ",
        ):
            lines = [
                "Messages are end-to-end encrypted. Tap to learn more.",
                'Asha Ali changed the subject to "Us: all"',
                "Asha Ali added +255 700 000 000",
                f"+255 700: @\u2068Neema\u2069 Juma analala sasa\n{TWO[1]} Asha Ali",
                "Asha Ali: <Medien ausgeschlossen>",
                "Asha Ali: \u200eimage absente",
                "Asha Ali: IMG-20240301-WA0001.jpg (file attached)",
                'Asha Ali: <Media omitted>",',
                "Asha Ali: This message was deleted",
            ]
            self.check("_chat.txt", "".join(f"{stamp}{line}\n" for line in lines))

    def test_other_programs_chats(self):
        for form in (
            "[21:10] <asha> {}\n[21:11] * asha waves\n",
            "Asha Ali, [01.03.2024 21:10]\n{}\n\n",
            '<html><div class="message default"><div class="date">21:10</div>'
            '<div class="from_name">Asha</div><div class="text">{}</div></div>',
        ):
            self.check("a.txt", "".join(map(form.format, TWO)))
        for top, message in [
            (
                {"type": "private_group"},
                lambda text: {"from": "Asha", "text": [{"text": text}, "!"]},
            ),
            ({"participants": []}, lambda text: {"sender_name": "A B", "content": f"{text} a b"}),
            ({"guild": {}}, lambda text: {"author": {"name": "Asha"}, "content": text}),
        ]:
            self.check("a.json", json.dumps({**top, "messages": [*map(message, TWO)]}, indent=1))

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

    def test_more_layouts(self):
        for head in (
            "21.03.22 18.04.00: Asha Ali: ",
            "[18:04] Asha Ali: ",
            "18:04:00 From Asha Ali to Everyone:\n\t",
            "18:04:00\t From  Asha Ali : ",
            "18:04:00 From Asha Ali to Everyone: ",
            "00:03:11\tAsha Ali:\t",
            "2024-03-21 18:04:01 Asha Ali: ",
            "(6:04:01 PM) Asha Ali: ",
            "Mar 21, 2024, 6:04 PM - Asha Ali: ",
            "Asha Ali, [21 Mar 2024 at 18:04:01]:\n",
            "Asha Ali (21/03/2024 18:04): ",
            "Asha Ali — Today at 6:04 PM\n",
            "[Asha Ali] [오후 6:04] ",
            "2024. 3. 21. 오후 6:04, Asha Ali : ",
        ):
            self.check("a.txt", f"{head}{A}\n{head}{B}\n")

    def test_a_remark_on_a_file_is_no_attachment(self):
        chat = timed("Asha: a.pdf (file attached)", "Ali: b.pdf (do read it today)")
        self.check("a.txt", chat, ["b", "pdf do read it today"])

    def test_discord_as_text(self):
        said = (f"[21/03/2024 18:04] Asha Ali\n{text}\n{{Attachments}}\n\n" for text in TWO)
        self.check("a.txt", "====\nGuild: Us\n====\n\n" + "".join(said), ["guild us", A, B])

    def test_a_chat_that_was_pasted_into_word(self):
        lines = timed(f"Asha Ali: {A}", f"Neema Juma: {B} Asha Ali").splitlines()
        self.check("a.docx", word_document("".join(map(paragraph, lines))))

    def test_a_meetings_transcript(self):
        cues = (f"00:01.000 --> 00:02.000\nAsha Ali: {text}.\n\n".title() for text in TWO)
        self.check("a.vtt", "WEBVTT\n\n" + "".join(cues))

    def test_round_times_and_stops_do_not_make_minutes_of_a_conversation(self):
        self.check("a.txt", timed("Asha: a.", "Ali: b.", "Asha: c.", start=0, step=5), [*"abc"])

    def test_signal(self):
        said = [f"{A}\n(- Asha Ali: 👍 -)", f"\n\n> {A}\n\n{B}", "![a.jpg](./media/a.jpg)  "]
        said += ["(This message was deleted)", "(image not exported)  "]
        self.check("a.md", "".join(f"[2024-03-21 18:04:01] Asha: {text}\n" for text in said))

    def test_a_telegram_account_that_opens_with_its_contacts(self):
        contacts = {"list": [{"first_name": "Asha", "last_name": "Ali"}] * 99}
        chats = {"list": [{"messages": [{"from": "Asha", "text": text} for text in TWO]}]}
        for key in ("chats", "left_chats"):
            self.check("a.json", json.dumps({"about": "Data", "contacts": contacts, key: chats}))

    def test_messenger_writes_bytes_as_characters(self):
        said = ["ሰላም".encode().decode("latin-1"), "Asha sent an attachment."]
        messages = [{"sender_name": "Asha Ali", "content": text} for text in said]
        self.check("a.json", json.dumps({"participants": [], "messages": messages}), ["ሰላም"])

    def test_a_longer_name_goes_whole(self):
        self.check("a.txt", timed(f"Asha Ali: {A} Asha Ali Musa", f"Asha Ali Musa: {B}"))

    def test_a_full_name_goes_however_it_is_typed(self):
        chat = timed(
            f"Asha Ali ❤️: {A} neema  JUMA",
            f'Neema "N" Juma: Asha Ali, {B}',
            "~ ሰላም ተስፋይ (work): ንሰላም ተስፋይ",
        )
        self.check("a.txt", chat, [A, B, "ን"])

    def test_a_name_of_one_word_goes_only_from_the_head(self):
        self.check("a.txt", timed("ሰላም: ከመይ", "ተሳታፊ: ሰላም የድሊ"), ["ከመይ", "ሰላም የድሊ"])

    def test_a_time_within_a_message_starts_no_notice(self):
        self.check(
            "a.txt", timed("Asha: <Media omitted>", f"Asha: {A}\n9:00 - {B}"), [A, f"9:00 {B}"]
        )

    def test_in_doubt_a_line_with_no_sender_stays(self):
        chat = timed("Asha: a", "Asha added Neema", "Ali: b", "Asha: c", "Asha fell.", "Rain came")
        self.check("a.txt", chat, ["a", "b", "c", "asha fell", "rain came"])

    def test_a_first_notice_in_any_language_is_no_sign_of_minutes(self):
        self.check("a.txt", timed("Ni siri.", "Asha: a", "Ali: b", "Neema: c"), ["ni siri", *"abc"])

    def test_any_mark_of_a_program_makes_such_a_line_a_notice(self):
        lines = ["You were added", f"Asha: {A}", f"Ali: {B}", "Your code changed."]
        self.check("WhatsApp Chat with Us.txt", timed(*lines))
        self.check("a.txt", timed("Not even WhatsApp can read this.", *lines))
        self.check("a.txt", timed(*lines, "Ali: <Media omitted>"))


class Minutes(FileTestCase):
    def test_every_word_stays(self):
        log = ["Police: road closed.", "Clinic: forty treated.", "Police: road open."]
        for text in (
            timed("Opening: the chair spoke.", "They voted to use WhatsApp.", "All agreed"),
            timed("Opening: a", "Budget: b", "All agreed."),
            "Flood report\n" + timed(*log, "The bridge fell."),
            timed(*log, "The bridge fell.", start=0, step=15),
            timed("Opening: a", "Budget: b", "Closing: c", start=0, step=5),
            "Notes\n" + timed("Budget: b", head="[10:{:02}] "),
            timed("Opening: a.", "Budget: b.", "Closing: c."),
            timed("Opening: a", "Budget: b", "Closing: c", head="[10:{:02}] "),
            timed(*log, start=0, step=15, head="12/03/2024 10:{:02} - "),
            timed("Note: a", "Rain came", "It left", head="10:{:02}:07 "),
        ):
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                self.check("a.txt", text, sentences([text]))

    def test_a_remark_that_mentions_a_heading_is_no_notice(self):
        log = timed(*["Police: a", "Clinic: b"] * 6, "They called the Police")
        self.assertEqual(sentences(self.write("a.txt", log))[-1], "they called the police")

    def test_a_colon_makes_no_chat_of_a_table_and_no_speaker_of_a_clause(self):
        self.check("a.tsv", f"10:03:11\tNews: {A}\tpos\n" * 3, [f"news {A}"] * 3)
        cue = "1\n00:00:01,000 --> 00:00:02,000\nHe said: go.\n\n"
        self.check("a.srt", cue * 2, ["he said go"] * 2)

    def test_a_near_miss_says_that_names_were_kept(self):
        path = self.write("a.txt", timed("Asha: a", "Ali: b", "Neema: c", start=0, step=5))
        with self.assertWarnsRegex(UserWarning, "a.txt .*seems to be typed.*with any names"):
            list(Corpus(path))
