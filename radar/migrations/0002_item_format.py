from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("radar", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="item",
            name="format",
            field=models.CharField(
                blank=True, choices=[("markdown", "Markdown"), ("plain", "plain")], default="", max_length=8
            ),
        ),
    ]
