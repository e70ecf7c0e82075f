from datetime import UTC, datetime

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models
from django.db.models.functions import Coalesce


def copy_deadlines(apps, schema_editor):
    acts_by = apps.get_model("radar", "Item").objects.filter(pk=models.OuterRef("pk")).values("acts_by")
    at_hand = ("due", "missed", "shown", "waiting", "available", "later")
    apps.get_model("radar", "Marks").objects.filter(tray__in=at_hand).update(
        deadline=Coalesce(models.Subquery(acts_by), datetime(9000, 1, 1, tzinfo=UTC))
    )


class Migration(migrations.Migration):
    dependencies = [
        ("personal", "0010_backlogs"),
        ("radar", "0012_retention"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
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
        migrations.RemoveIndex(
            model_name="marks",
            name="marks_to_wake_by_person",
        ),
        migrations.AddField(
            model_name="marks",
            name="deadline",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="schedule",
            name="backlog_at",
            field=models.DateTimeField(blank=True, null=True),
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
        migrations.RunPython(copy_deadlines, migrations.RunPython.noop),
    ]
