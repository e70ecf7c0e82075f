"""`read_calendar` with its real child process: the public probes and the limits."""

import json
import os
import select
import subprocess
import sys
from datetime import datetime, timedelta
from itertools import groupby

import pytest

from personal.rules.refusal import Refusal
from radar.calendars.reader import MAX_BYTES, read_calendar
from radar.rules.intervals import busy_until
from tests.needs import ROOT, shared_data
from tests.radar.calendars.ical_files import MARCH, NINE, calendar, event, shown

# No minute has a second occurrence, so dateutil looks for one until the year 9999.
ENDLESS = calendar(event(*NINE, "RRULE:FREQ=MINUTELY;BYSETPOS=2"))


def read(data, **options):
    return read_calendar(data, zone="Europe/Berlin", start=MARCH.start, end=MARCH.end, **options)


@pytest.mark.slow
def test_the_public_probes_hold_one_after_another():
    folder = shared_data("calendars")
    probes = json.loads((folder / "probes.json").read_text())
    assert len(probes) == 45
    for (name, zone), group in groupby(probes, key=lambda probe: (probe["file"], probe["timezone"])):
        asked = {datetime.fromisoformat(probe["at"]): probe for probe in group}
        start, end = min(asked) - timedelta(days=1), max(asked) + timedelta(days=14)
        reading = read_calendar((folder / name).read_bytes(), zone=zone, start=start, end=end)
        assert reading.faults == (), name
        for at, probe in asked.items():
            expected = datetime.fromisoformat(probe["busy_until"]) if probe["busy"] else None
            assert busy_until(reading.intervals, at) == expected, probe


def test_options_reach_the_child_and_faults_come_back(tmp_path, monkeypatch):
    (tmp_path / "icalendar.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    data = calendar(
        event(*NINE, "STATUS:TENTATIVE", uid="maybe"),
        event(*NINE, "ATTENDEE;PARTSTAT=DECLINED:mailto:me@x.org", uid="no"),
        event("DTSTART:20260303T090000", "DURATION:PT1H", "RRULE:FREQ=DAILY;INTERVAL=0"),
    )
    reading = read(data, tentative_is_busy=False, addresses=["me@x.org"])
    assert shown(reading) == ["03 08:00-09:00"]
    assert reading.faults == ("The event at line 17, dated 2026-03-03, repeats too often to be read.",)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "limits", "code", "cause"),
    [
        (lambda: b"<html>", {}, "CALENDAR_UNREADABLE", "web page"),
        (lambda: bytes(MAX_BYTES + 1), {}, "TOO_LARGE", "20 MB"),
        (lambda: ENDLESS, {"max_seconds": 0.7}, "CALENDAR_UNREADABLE", "0.7 seconds"),
        (lambda: calendar("X:y\n" * 4_000_000), {"max_memory": 128 * 2**20}, "CALENDAR_UNREADABLE", "128 MB"),
    ],
    ids=["no calendar", "size", "time", "memory"],
)
def test_a_refusal_names_its_cause(make, limits, code, cause):
    with pytest.raises(Refusal, match=cause) as refused:
        read(make(), **limits)
    assert refused.value.code == code


def python(script):
    return subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=True
    )


@pytest.mark.slow
def test_the_server_loads_no_calendar_library_and_the_child_no_django():
    loaded = "import sys, {}; print(*sys.modules)"
    assert not {"icalendar", "dateutil"} & set(python(loaded.format("radar.calendars.reader")).stdout.split())
    child = "radar.calendars.ical.expansion, radar.feeds.parsing"
    assert "django" not in python(loaded.format(child)).stdout.split()


LIMITED = """
import os, resource, sys
from radar.outbound.child_process import set_limits
# A lower hard limit makes the kernel refuse the child's own, as macOS does.
resource.setrlimit(resource.RLIMIT_AS, (2**40, 2**40)) if sys.platform == "linux" else None
set_limits(os.getppid(), 2**41, 10)
print(os.getpid(), os.nice(0), flush=True)
while True:
    pass
"""


def test_a_child_runs_at_low_priority_and_ends_with_its_parent():
    launcher = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {LIMITED!r}])"
    with subprocess.Popen([sys.executable, "-c", launcher], cwd=ROOT, stdout=subprocess.PIPE) as parent:
        child, niceness = map(int, parent.stdout.readline().split())
        parent.kill()
        # The pipe closes when its last writer, the child, is gone.
        ended = select.select([parent.stdout], [], [], 20)[0]
        if not ended:
            os.kill(child, 9)
    assert ended
    assert niceness >= min(os.nice(0) + 10, 19)
