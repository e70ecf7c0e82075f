from typing import Any

from django.conf import settings
from django.db import migrations, models


def key() -> Any:
    return "id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


def person(related_name: str) -> Any:
    owner: Any = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, db_index=False, related_name=related_name
    )
    return "person", owner


class Migration(migrations.Migration):
    dependencies = [("personal", "0003_fill_in_for_0_2_0")]

    operations = [
        migrations.CreateModel(
            "ExtraToken",
            [
                key(),
                ("token_hash", models.CharField(editable=False, max_length=64, unique=True)),
                ("created_at", models.DateTimeField()),
                ("used", models.BooleanField(default=False)),
                ("source", models.ForeignKey("personal.source", models.CASCADE, related_name="extra_tokens")),
            ],
        ),
        migrations.AlterField("belief", "proposition", models.TextField(blank=True)),
        migrations.AlterField("declaration", "text", models.TextField(blank=True)),
        migrations.AddField(
            "declaration",
            "replaced_by",
            models.CharField(blank=True, db_default="", default="", max_length=20),
        ),
        migrations.CreateModel(
            "RuleList",
            [
                key(),
                ("digest", models.CharField(editable=False, max_length=64)),
                ("ids", models.JSONField()),
                person("rule_lists"),
            ],
            {"constraints": [models.UniqueConstraint(fields=("person", "digest"), name="rule_list_once")]},
        ),
        migrations.AddField(
            "plan",
            "rule_list",
            models.ForeignKey("personal.rulelist", models.RESTRICT, null=True, related_name="plans"),
        ),
        migrations.CreateModel(
            "Use",
            [
                key(),
                ("record", models.CharField(max_length=20)),
                ("plan_count", models.PositiveIntegerField()),
                ("first_at", models.DateTimeField()),
                ("last_at", models.DateTimeField()),
                person("uses"),
                (
                    "source",
                    models.ForeignKey(
                        "personal.source", models.CASCADE, blank=True, null=True, related_name="uses"
                    ),
                ),
            ],
            {"indexes": [models.Index(fields=["person", "record", "source"], name="use_by_record")]},
        ),
    ]
