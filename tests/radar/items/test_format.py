import pytest

from radar.models import Item


@pytest.mark.parametrize("stated", [None, "plain", "markdown"])
def test_the_format_is_kept_and_covered_by_the_digest(agent, stated):
    sent = agent.submit("ls *", format=stated)
    assert agent.read(sent)["format"] == stated

    item = Item.objects.get()
    assert item.text_matches_digest()
    for other in {"", "plain", "markdown"} - {item.format}:
        item.format = other
        assert not item.text_matches_digest()
