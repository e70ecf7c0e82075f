from django.db import migrations, models

from radar.models.abbreviations import Abbreviate, Expand


class Migration(migrations.Migration):
    """The columns stay as they are, and so do the stored rows. SQLite would otherwise copy both tables."""

    dependencies = [("radar", "0005_runs")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField(
                    model, name, models.JSONField(default=list, encoder=Abbreviate, decoder=Expand)
                )
                for model in ("decision", "decisionrevision")
                for name in ("reasons", "facts")
            ]
        )
    ]
