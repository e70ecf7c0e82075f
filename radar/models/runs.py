import secrets
from datetime import timedelta

from django.db import models
from django.urls import reverse

from personal.models import Person, Source
from radar.rules.runs import MAX_LABEL, MAX_TASK


def new_run_id() -> str:
    return secrets.token_hex(8)


class Run(models.Model):
    """One conversation with a coding agent, as its hooks last reported it."""

    class State(models.TextChoices):
        STARTED = "started", "Started"
        WORKING = "working", "Working"
        FINISHED = "finished", "Finished its turn"
        FAILED = "failed", "Failed"
        ENDED = "ended", "Ended"

    # Erasure empties these.
    WORDS = ("machine", "project", "branch", "task", "message")
    # Hooks report nothing while an agent works without asking. After this long, "Working" would be a guess.
    SILENT_AFTER = timedelta(minutes=30)

    public_id = models.CharField("id", max_length=16, unique=True, default=new_run_id, editable=False)
    person = models.ForeignKey(Person, models.CASCADE, related_name="runs", db_index=False)
    source = models.ForeignKey(Source, models.RESTRICT, related_name="runs", db_index=False)
    thread = models.CharField(max_length=MAX_LABEL)
    host = models.CharField(max_length=MAX_LABEL)
    machine = models.CharField(max_length=MAX_LABEL, blank=True)
    # Runs in one process share its grants, such as those before and after Claude Code's /clear.
    process = models.CharField(max_length=MAX_LABEL, blank=True)
    project = models.CharField(max_length=MAX_LABEL, blank=True)
    branch = models.CharField(max_length=MAX_LABEL, blank=True)
    # The start of the latest prompt that the person typed. It goes to no nudge and no source.
    task = models.CharField(max_length=MAX_TASK, blank=True)
    task_at = models.DateTimeField(null=True, blank=True)
    state = models.CharField(max_length=8, choices=State, default=State.STARTED)
    since = models.DateTimeField()
    heard_at = models.DateTimeField()
    # Whether its hook will hand over a message at the next turn's end, and one that waits for that.
    takes_message = models.BooleanField(default=False)
    message = models.TextField(blank=True)
    # The turn that it was left for ended without taking it, so it must not reach a later one.
    message_lapsed = models.BooleanField(default=False)
    # The person has its page in front of them, so its items need no nudge.
    watched_until = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["source", "thread"], name="run_once")]
        indexes = [models.Index(fields=["person", "heard_at"], name="run_by_last_heard")]

    def __str__(self) -> str:
        return f"{self.host} in {self.project}" if self.project else self.host

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.public_id])
