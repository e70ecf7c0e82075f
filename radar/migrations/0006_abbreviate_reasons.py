from django.db import migrations, models

from radar.models.abbreviations import Abbreviate, Expand


class Migration(migrations.Migration):
    dependencies = [("radar", "0005_runs")]

    operations = [
        migrations.AddField("feedback", "given_at", models.DateTimeField(blank=True, null=True)),
        # The columns stay as they are, and so do the stored rows. SQLite would otherwise copy both tables.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    model, name, models.JSONField(default=list, encoder=Abbreviate, decoder=Expand)
                )
                for model in ("decision", "decisionrevision")
                for name in ("reasons", "facts")
            ]
        ),
    ]
