from django.db import migrations, models


class Migration(migrations.Migration):
    """Apart from the last, since PostgreSQL can't alter a table whose rows a transaction has changed."""

    dependencies = [("personal", "0005_share_rule_lists")]

    operations = [
        migrations.RemoveField("plan", "beliefs"),
        migrations.RemoveField("plan", "declarations"),
        migrations.RemoveField("plan", "rule_ids"),
        migrations.AlterField(
            "plan", "rule_list", models.ForeignKey("personal.rulelist", models.RESTRICT, related_name="plans")
        ),
    ]
