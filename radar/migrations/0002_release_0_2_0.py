import datetime

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("personal", "0002_release_0_2_0"),
        ("radar", "0001_initial"),
        ("sessions", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Pruning",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("kind", models.CharField(choices=[("item", "Item"), ("plan", "Plan")], max_length=4)),
                ("count", models.PositiveIntegerField(default=0)),
                ("first_at", models.DateTimeField()),
                ("last_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Retention",
            fields=[
                (
                    "person",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "item_days",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        choices=[
                            (None, "For ever"),
                            (730, "Two years"),
                            (365, "A year"),
                            (90, "90 days"),
                            (30, "30 days"),
                        ],
                        null=True,
                        verbose_name="keep finished items",
                    ),
                ),
                (
                    "plan_days",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        choices=[
                            (None, "For ever"),
                            (730, "Two years"),
                            (365, "A year"),
                            (90, "90 days"),
                            (30, "30 days"),
                        ],
                        null=True,
                        verbose_name="keep unused plans",
                    ),
                ),
                ("prune_at", models.DateTimeField(blank=True, db_index=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Sweep",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("situation", "The person's day changed"),
                            ("boundary", "A boundary was ended"),
                            ("policy", "A source's setting changed"),
                            ("revocation", "A source was revoked"),
                        ],
                        max_length=10,
                    ),
                ),
                ("trigger", models.CharField(max_length=32)),
                ("actor", models.CharField(max_length=200)),
                ("freed_at", models.DateTimeField(blank=True, null=True)),
                ("digest_at", models.DateTimeField(blank=True, null=True)),
                ("trays", models.JSONField(default=list)),
                ("last_deadline", models.DateTimeField(blank=True, null=True)),
                ("last_item", models.BigIntegerField(default=0)),
                ("stepped_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="VapidKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("private", models.TextField()),
                ("public", models.TextField()),
                ("application_server_key", models.CharField(max_length=100)),
            ],
        ),
        migrations.RemoveIndex(
            model_name="channel",
            name="channel_to_look_at",
        ),
        migrations.RemoveIndex(
            model_name="marks",
            name="marks_to_wake_by_person",
        ),
        migrations.AddField(
            model_name="calendar",
            name="moved_to",
            field=models.CharField(blank=True, default="", max_length=2000),
        ),
        migrations.AddField(
            model_name="channel",
            name="gone",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="channel",
            name="look_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="channel",
            name="name",
            field=models.CharField(blank=True, max_length=80),
        ),
        migrations.AddField(
            model_name="channel",
            name="push_keys",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="channel",
            name="session",
            field=models.OneToOneField(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="channel",
                to="sessions.session",
            ),
        ),
        migrations.AddField(
            model_name="contextfact",
            name="ended_meetings",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="feed",
            name="moved_to",
            field=models.CharField(blank=True, default="", max_length=2000),
        ),
        migrations.AddField(
            model_name="item",
            name="also_in_terminal",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="item",
            name="awaits_reply",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="item",
            name="format",
            field=models.CharField(
                blank=True, choices=[("markdown", "Markdown"), ("plain", "plain")], default="", max_length=8
            ),
        ),
        migrations.AddField(
            model_name="item",
            name="search_text",
            field=models.TextField(blank=True, editable=False),
        ),
        migrations.AddField(
            model_name="item",
            name="skip_digest",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="item",
            name="tags",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="item",
            name="thread",
            field=models.CharField(blank=True, default="", max_length=200),
        ),
        migrations.AddField(
            model_name="marks",
            name="came_despite",
            field=models.CharField(blank=True, max_length=16),
        ),
        migrations.AddField(
            model_name="marks",
            name="deadline",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="marks",
            name="late_since",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="marks",
            name="replaced_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="marks",
            name="replied_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="marks",
            name="reply_chosen",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="marks",
            name="reply_read_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="marks",
            name="surfaced_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="schedule",
            name="away",
            field=models.BooleanField(
                default=False, verbose_name="I'm away from my desk, so agents wait for me here"
            ),
        ),
        migrations.AddField(
            model_name="schedule",
            name="backlog_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="schedule",
            name="terminal_grace",
            field=models.DurationField(default=datetime.timedelta(seconds=30)),
        ),
        migrations.AlterField(
            model_name="decision",
            name="muted_by",
            field=models.CharField(
                blank=True,
                choices=[
                    ("reopened", "you reopened it"),
                    ("unresolved", "relation not established"),
                    ("source", "sent as non-interruptive"),
                    ("boundary", "held back by your boundary"),
                    ("list_only", "its source is set to list only"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="decisionrevision",
            name="muted_by",
            field=models.CharField(
                blank=True,
                choices=[
                    ("reopened", "you reopened it"),
                    ("unresolved", "relation not established"),
                    ("source", "sent as non-interruptive"),
                    ("boundary", "held back by your boundary"),
                    ("list_only", "its source is set to list only"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="marks",
            name="reply",
            field=models.TextField(blank=True, max_length=10000),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("thread", ""), _negated=True),
                fields=["source", "thread", "id"],
                name="item_by_thread",
            ),
        ),
        migrations.AddIndex(
            model_name="marks",
            index=models.Index(
                condition=models.Q(("deadline__isnull", False)),
                fields=["person", "tray", "deadline", "item"],
                name="marks_by_deadline",
            ),
        ),
        migrations.AddIndex(
            model_name="marks",
            index=models.Index(
                condition=models.Q(("wake_at__isnull", False)),
                fields=["person", "wake_at", "deadline"],
                name="marks_to_wake_by_person",
            ),
        ),
        migrations.AddField(
            model_name="pruning",
            name="person",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="prunings",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="sweep",
            name="person",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="sweeps",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="sweep",
            name="source",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="sweeps",
                to="personal.source",
            ),
        ),
        migrations.AddConstraint(
            model_name="pruning",
            constraint=models.UniqueConstraint(fields=("person", "day", "kind"), name="pruning_once_a_day"),
        ),
    ]
