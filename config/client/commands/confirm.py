from argparse import Namespace

from config.client.commands.ask import answer_to
from config.client.faults import warn

YES, NO = "Yes", "No"


def main(options: Namespace) -> int:
    """Only the button counts, since a typed "Yes, but not today" is no yes."""
    outcome = answer_to(options, [YES, NO])
    if outcome and outcome["chosen"] is True and outcome["reply"] == YES:
        return 0
    if outcome:
        warn(f"They didn't press {YES}. They answered: {outcome['reply']}")
    return 1
