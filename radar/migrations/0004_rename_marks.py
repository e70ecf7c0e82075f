from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    """Only the model's name changes. Its table stays as it is."""

    dependencies = [("radar", "0003_fill_in_for_0_2_0")]

    operations = [
        migrations.AlterModelTable("marks", "radar_marks"),
        migrations.RenameModel("Marks", "InboxState"),
        migrations.AlterModelOptions("inboxstate", {}),
        migrations.AlterField(
            "inboxstate",
            "item",
            models.OneToOneField(
                "radar.item", models.CASCADE, primary_key=True, related_name="inbox_state", serialize=False
            ),
        ),
        migrations.AlterField(
            "inboxstate",
            "person",
            models.ForeignKey(
                settings.AUTH_USER_MODEL, models.CASCADE, db_index=False, related_name="inbox_states"
            ),
        ),
    ]
