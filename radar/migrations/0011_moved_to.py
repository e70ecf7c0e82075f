from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("radar", "0010_item_tags"),
    ]

    operations = [
        migrations.AddField(
            model_name="calendar",
            name="moved_to",
            field=models.CharField(blank=True, default="", max_length=2000),
        ),
        migrations.AddField(
            model_name="feed",
            name="moved_to",
            field=models.CharField(blank=True, default="", max_length=2000),
        ),
    ]
