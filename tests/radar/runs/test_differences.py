import html
import re

from hypothesis import given
from hypothesis import strategies as st

from radar.rules.runs import Block, Shape
from radar.runs.highlighting import code_html

LINES = st.lists(
    st.sampled_from(["", "a = 1", "a = 2", "  <b>&amp;", "+ x", "- x", '"""', "שלום עולם", "\t#"])
)
TEXTS = LINES.map("\n".join)


def shown(block):
    """Each line's kind and text."""
    lines = re.findall(r'<div class="line (\w+)">(.*?)</div>', code_html(block))
    return [(kind, html.unescape(re.sub("<[^>]*>", "", text))) for kind, text in lines]


@given(same=TEXTS, old=TEXTS, new=TEXTS, name=st.sampled_from(["a.py", "a.html", "a"]))
def test_the_lines_shown_give_back_the_old_and_the_new_text_and_no_change_is_folded(same, old, new, name):
    block = Block(Shape.DIFFERENCE, name, f"{same}\n{new}{same}", f"{same}\n{old}{same}")
    assert "\n".join(text for kind, text in shown(block) if kind != "added") == block.old
    assert "\n".join(text for kind, text in shown(block) if kind != "removed") == block.text
    for fold in re.findall("<details>.*?</details>", code_html(block)):
        assert set(re.findall(r'class="line (\w+)"', fold)) == {"same"}


def test_a_change_has_three_lines_of_context_and_its_changed_word_marked():
    old = "\n".join(f"line number {number}" for number in range(60))
    page = code_html(Block(Shape.DIFFERENCE, "a.txt", old.replace("number 30", "figure 30"), old))
    assert re.findall("<summary>(.*?)</summary>", page) == ["27 unchanged lines", "26 unchanged lines"]
    assert re.findall('<span class="changed">(.*?)</span>', page) == ["number", "figure"]


def test_a_patch_keeps_every_line():
    patch = "*** Begin Patch\n*** Update File: a.py\n@@\n-old\n+new\n same\n*** End Patch"
    signs = {"removed": "-", "added": "+", "same": " ", "meta": ""}
    assert "\n".join(signs[kind] + text for kind, text in shown(Block(Shape.PATCH, "", patch))) == patch


def test_right_to_left_words_of_a_command_are_isolated_one_by_one():
    assert "<bdi>ישן</bdi> <bdi>חדש</bdi>" in code_html(Block(Shape.COMMAND, "", "mv ישן חדש"))
