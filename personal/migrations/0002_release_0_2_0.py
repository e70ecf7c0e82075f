import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("personal", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="FormSubmission",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("browser", models.CharField(max_length=64)),
                ("in_place", models.BooleanField()),
                ("received_at", models.DateTimeField()),
                ("expires_at", models.DateTimeField(db_index=True)),
                ("outcome", models.JSONField(blank=True, null=True)),
                ("messages", models.JSONField(blank=True, default=list, null=True)),
            ],
        ),
        migrations.AddField(
            model_name="block",
            name="ignores_signs",
            field=models.BooleanField(default=False, editable=False),
        ),
        migrations.AddField(
            model_name="source",
            name="flood",
            field=models.CharField(
                blank=True,
                choices=[("to_tell", "The person has yet to be told"), ("told", "The person has been told")],
                default="",
                max_length=7,
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="open_items_offset",
            field=models.BigIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="source",
            name="policy",
            field=models.CharField(
                choices=[
                    ("as_it_asks", "As it asks"),
                    ("skip_digest", "Never hold for a digest"),
                    ("list_only", "List only"),
                ],
                default="as_it_asks",
                max_length=11,
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="refusal",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="source",
            name="refused_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="source",
            name="still_refused",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="plan",
            name="number",
            field=models.PositiveBigIntegerField(),
        ),
        migrations.CreateModel(
            name="Embedding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_belief", models.BooleanField()),
                ("number", models.PositiveIntegerField()),
                ("vector", models.BinaryField()),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="embeddings",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Neighbour",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("closeness", models.FloatField()),
                (
                    "of",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="personal.embedding",
                    ),
                ),
                (
                    "other",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="personal.embedding"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PrunedUse",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("plan_count", models.PositiveIntegerField()),
                ("first_at", models.DateTimeField()),
                ("last_at", models.DateTimeField()),
                (
                    "belief",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pruned_uses",
                        to="personal.belief",
                    ),
                ),
                (
                    "declaration",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pruned_uses",
                        to="personal.declaration",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pruned_uses",
                        to="personal.source",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SettledPair",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("first", models.CharField(max_length=20)),
                ("second", models.CharField(max_length=20)),
                ("settled_at", models.DateTimeField()),
                (
                    "person",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="settled_pairs",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SignInCode",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("secret_hash", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "person",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sign_in_code",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TypedSentence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("scope", models.CharField(max_length=200)),
                ("fingerprint", models.CharField(editable=False, max_length=64)),
                ("typed_at", models.DateTimeField(db_index=True)),
                (
                    "person",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="typed_sentences",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="typed_sentences",
                        to="personal.source",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="embedding",
            constraint=models.UniqueConstraint(
                fields=("person", "is_belief", "number"), name="embedding_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="neighbour",
            constraint=models.UniqueConstraint(fields=("of", "other"), name="neighbour_once"),
        ),
        migrations.AddConstraint(
            model_name="pruneduse",
            constraint=models.UniqueConstraint(fields=("source", "belief"), name="pruned_use_once_a_belief"),
        ),
        migrations.AddConstraint(
            model_name="pruneduse",
            constraint=models.UniqueConstraint(
                fields=("source", "declaration"), name="pruned_use_once_a_rule"
            ),
        ),
        migrations.AddConstraint(
            model_name="settledpair",
            constraint=models.UniqueConstraint(
                fields=("person", "first", "second"), name="pair_settled_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="typedsentence",
            constraint=models.UniqueConstraint(
                fields=("person", "fingerprint", "scope"), name="typed_sentence_once"
            ),
        ),
    ]
