from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("radar", "0003_channel_name"),
    ]

    operations = [
        migrations.AddField(
            model_name="marks",
            name="replaced_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="marks",
            name="replied_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="marks",
            name="surfaced_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="marks",
            name="reply",
            field=models.TextField(blank=True, max_length=10000),
        ),
    ]
