from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("personal", "0003_source_latest_refusal"),
    ]

    operations = [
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
    ]
